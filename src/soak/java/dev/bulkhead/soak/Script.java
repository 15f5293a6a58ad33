package dev.bulkhead.soak;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** One writer's endless series of transactions, on tables of its own. It follows from its seed alone. */
final class Script {
    /** Statements that commit together, or one that changes a table's structure or empties it. */
    record Transaction(List<String> statements, boolean upheaval, boolean undone) {}

    private final Random random;
    private final List<Statements> tables = new ArrayList<>();
    private final List<Statements> late = new ArrayList<>();
    private final List<Statements> busy;
    private final List<Statements> evolving;
    private final List<Transaction> due = new ArrayList<>();
    private int turn;

    Script(List<SourceTable> own, Dialect dialect, long seed) {
        random = new Random(seed);
        own.forEach(table -> (table.late() ? late : tables).add(new Statements(table, dialect, random)));
        busy = tables.stream().filter(each -> each.table().busy()).toList();
        evolving = tables.stream().filter(each -> each.table().evolves()).toList();
    }

    /** What makes and fills the tables that are there before the job. */
    List<String> opening() {
        return tables.stream().flatMap(table -> table.creation().stream()).toList();
    }

    Transaction next() {
        if (!due.isEmpty()) {
            return due.remove(0);
        }
        int draw = random.nextInt(100);
        if (draw == 0 && !late.isEmpty()) {
            Statements table = late.remove(0);
            tables.add(table);
            table.creation().forEach(sql -> due.add(new Transaction(List.of(sql), due.isEmpty(), false)));
            return next();
        } else if (draw < 5) {
            List<Statements> busyOnes = evolving.stream().filter(busy::contains).toList();
            return new Transaction(
                    List.of(any(draw < 2 && !busyOnes.isEmpty() ? busyOnes : evolving)
                            .upheaval()),
                    true,
                    false);
        }
        List<String> statements = new ArrayList<>();
        for (int left = 1 + random.nextInt(4); left > 0; left--) {
            Statements table = random.nextBoolean() ? any(busy) : writable(turn++);
            statements.add(table.change());
        }
        return new Transaction(statements, false, draw == 5);
    }

    /** The tables take turns, so that none goes without writes for long. */
    private Statements writable(int number) {
        return tables.get(number % tables.size());
    }

    private Statements any(List<Statements> choice) {
        return choice.get(random.nextInt(choice.size()));
    }
}
