package dev.bulkhead.soak;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** One writer's endless series of transactions, on tables of its own. It follows from its seed alone. */
final class Script {
    /** Statements that commit together, or one that creates, alters or empties the table {@code upheaved}. */
    record Transaction(List<String> statements, Optional<String> upheaved, boolean undone) {}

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
            List<String> creation = table.creation();
            due.add(new Transaction(creation.subList(1, creation.size()), Optional.empty(), false));
            return upheaval(table, creation.get(0));
        } else if (draw < 5) {
            List<Statements> busyOnes = evolving.stream().filter(busy::contains).toList();
            Statements table = any(draw < 2 && !busyOnes.isEmpty() ? busyOnes : evolving);
            return upheaval(table, table.upheaval());
        }
        List<String> statements = new ArrayList<>();
        for (int left = 1 + random.nextInt(4); left > 0; left--) {
            Statements table = random.nextBoolean() ? any(busy) : writable(turn++);
            for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
                statements.add(table.change());
            }
        }
        return new Transaction(statements, Optional.empty(), draw == 5);
    }

    private static Transaction upheaval(Statements table, String sql) {
        return new Transaction(List.of(sql), Optional.of(table.table().name()), false);
    }

    /** The tables take turns, so that none goes without writes for long. */
    private Statements writable(int number) {
        return tables.get(number % tables.size());
    }

    private Statements any(List<Statements> choice) {
        return choice.get(random.nextInt(choice.size()));
    }
}
