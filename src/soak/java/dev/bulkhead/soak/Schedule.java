package dev.bulkhead.soak;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Storms of faults that overlap. It follows from the settings alone.
 *
 * @param rough two thirds of the faults, of every kind
 * @param gentle the rest, none of which may end a process, so that its growth can be measured
 */
record Schedule(List<List<Fault>> rough, List<List<Fault>> gentle) {
    private static final int PER_STORM = 8;

    static Schedule of(Settings settings, List<SourceTable> tables) {
        Draw draw = new Draw(settings, tables);
        List<Kind> mild =
                settings.kinds().stream().filter(kind -> !kind.mayEndProcess()).toList();
        int late = mild.isEmpty() ? 0 : settings.faults() / 3;
        List<Kind> all = new ArrayList<>(settings.kinds());
        if (all.contains(Kind.KILL)) {
            all.add(Kind.KILL);
        }
        List<Kind> early = draw.kinds(all, settings.faults() - late);
        // The first storm meets the first copy, when there are no targets to besiege yet.
        List<Kind> opening = new ArrayList<>();
        if (early.remove(Kind.KILL)) {
            opening.add(Kind.KILL);
        }
        early.stream().filter(kind -> !kind.besieges()).limit(3).toList().forEach(kind -> {
            opening.add(kind);
            early.remove(kind);
        });
        List<List<Fault>> rough = new ArrayList<>(List.of(draw.storm(opening)));
        rough.addAll(draw.storms(early));
        return new Schedule(rough, draw.storms(draw.kinds(mild, late)));
    }

    Set<Kind> kinds() {
        return Stream.concat(rough.stream(), gentle.stream())
                .flatMap(List::stream)
                .map(Fault::kind)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    List<String> lines() {
        List<String> lines = new ArrayList<>();
        List<List<Fault>> storms =
                Stream.concat(rough.stream(), gentle.stream()).toList();
        for (int index = 0; index < storms.size(); index++) {
            lines.add("Storm " + (index + 1));
            for (Fault fault : storms.get(index)) {
                lines.add(String.format(
                        Locale.ROOT,
                        "  at %4d ms  %s, %s",
                        fault.start().toMillis(),
                        fault,
                        fault.kind().besieges()
                                ? "through the next storm"
                                : "for " + fault.length().toMillis() + " ms"));
            }
        }
        return lines;
    }

    private static final class Draw {
        private final Settings settings;
        private final Random random;
        private final List<String> keyed;
        private final List<String> ledgers;
        private final List<String> quiet;
        private int numbers;

        Draw(Settings settings, List<SourceTable> tables) {
            this.settings = settings;
            random = new Random(new Random(~settings.seed()).nextLong());
            Set<Shape> small = EnumSet.of(Shape.PLAIN, Shape.TYPED, Shape.COMPOSITE, Shape.TOASTED);
            keyed = new ArrayList<>(SourceTable.names(tables, table -> table.busy() && small.contains(table.shape())));
            ledgers =
                    new ArrayList<>(SourceTable.names(tables, table -> table.busy() && table.shape() == Shape.LEDGER));
            quiet = new ArrayList<>(SourceTable.names(tables, table -> table.shape() == Shape.QUIET));
            Collections.shuffle(keyed, random);
            Collections.shuffle(ledgers, random);
        }

        /** Each kind comes once before any comes again. */
        List<Kind> kinds(List<Kind> choice, int count) {
            List<Kind> kinds = new ArrayList<>();
            while (kinds.size() < count) {
                List<Kind> deck = new ArrayList<>(choice);
                Collections.shuffle(deck, random);
                kinds.addAll(deck);
            }
            return new ArrayList<>(kinds.subList(0, count));
        }

        List<List<Fault>> storms(List<Kind> kinds) {
            int count = (kinds.size() + PER_STORM - 1) / PER_STORM;
            return IntStream.range(0, count)
                    .mapToObj(index ->
                            storm(kinds.subList(index * kinds.size() / count, (index + 1) * kinds.size() / count)))
                    .toList();
        }

        List<Fault> storm(List<Kind> kinds) {
            List<Fault> faults = new ArrayList<>();
            kinds.stream()
                    .map(kind -> Duration.ofMillis(random.nextInt(4_000)))
                    .sorted()
                    .forEach(start -> {
                        Kind kind = kinds.get(faults.size());
                        faults.add(new Fault(++numbers, kind, subject(kind), start, length(kind), random.nextInt(6)));
                    });
            return faults;
        }

        /** A frozen worker of a cluster is sometimes counted out, and sometimes wakes in time. */
        private Duration length(Kind kind) {
            int longest = kind == Kind.FREEZE && settings.workers() > 1 ? 9_000 : 3_500;
            return Duration.ofMillis(500 + random.nextInt(longest));
        }

        private String subject(Kind kind) {
            return switch (kind) {
                case KILL, FREEZE, FILL_DISK -> "w" + (1 + random.nextInt(settings.workers()));
                case CUT, STALL ->
                    List.of("source", "sink", "broker").get(random.nextInt(settings.workers() > 1 ? 3 : 2));
                case CRASH_SOURCE, CRASH_SINK, CRASH_BROKER, CUT_COMMIT -> "";
                case LOCK -> inTurn(random.nextBoolean() ? ledgers : keyed);
                // A ledger has no deletions to refuse, and Iceberg's constraint is lifted by one.
                case REVOKE -> inTurn(settings.database().isEmpty() && random.nextBoolean() ? ledgers : keyed);
                case CONSTRAINT -> inTurn(settings.database().isPresent() && random.nextBoolean() ? ledgers : keyed);
                case DAMAGE_BACKLOG -> inTurn(keyed);
                case REVOKE_SOURCE, LOCK_SOURCE -> inTurn(quiet);
            };
        }

        private static String inTurn(List<String> tables) {
            Collections.rotate(tables, 1);
            return tables.get(0);
        }
    }
}
