package dev.bulkhead.connector.postgres.sink;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.dialect.ChangePlan;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.RowCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Writes the part of a {@link PgEditor}'s statement that pairs each given row with one of the target's. */
record RowPairing(ChangePlan plan, PgExistingTable target) {

    /**
     * The join.
     *
     * @param rows an item of {@code FROM} that is named {@code s}
     */
    record Pairs(String rows, String condition) {}

    /** {@code given} is the query for the batch's rows, which have so many columns. */
    Pairs of(String given, Batch rows, int columns) {
        return plan.unique() ? byKey(given) : byLikeness(given, rows, columns);
    }

    private Pairs byKey(String given) {
        return new Pairs("(" + given + ") s", sameKey(at -> "s.v" + at));
    }

    /** The condition that the row {@code t} has the key with these values. */
    String sameKey(IntFunction<String> value) {
        StringJoiner same = new StringJoiner(" AND ");
        List<TargetColumn> key = plan.identityColumns();
        for (int at = 0; at < key.size(); at++) {
            same.add(plain("t." + Pg.quote(key.get(at).name()), key.get(at)) + " = "
                    + plain(value.apply(at), key.get(at)));
            if (key.get(at).caseBlind()) {
                same.add("t." + Pg.quote(key.get(at).name()) + "::text COLLATE \"C\" = "
                        + plain(value.apply(at), key.get(at)) + "::text COLLATE \"C\"");
            }
        }
        return same.toString();
    }

    /** A domain over an enum has no operators. */
    private String plain(String value, TargetColumn column) {
        return value + "::" + target.plainType(column);
    }

    /**
     * A value may be NULL or have no {@code =}, so rows are compared as text, and twins are numbered on both sides. A full join
     * is never planned as a loop within a loop, whatever the planner makes of these rows.
     */
    private Pairs byLikeness(String given, Batch rows, int columns) {
        List<TargetColumn> all = plan.identityColumns();
        IntFunction<String> held = at -> "h." + Pg.quote(all.get(at).name());
        String heldImage = image(held, all.size());
        String givenImage = image(at -> "v" + at + "::" + all.get(at).nativeType(), all.size());
        List<Integer> sieve = sieve(rows, columns);
        String candidate = sieve.isEmpty()
                ? heldImage + " IN (SELECT " + givenImage + " FROM wanted)"
                : "(" + list(sieve, held) + ") IN (SELECT " + list(sieve, at -> "v" + at) + " FROM wanted)";
        return new Pairs(
                "(WITH wanted AS (" + given + ") SELECT * FROM (SELECT *, " + numbered(givenImage) + " FROM wanted) w"
                        + " FULL JOIN (SELECT tableoid AS part, ctid AS place, " + numbered(heldImage) + " FROM "
                        + target.from() + " h WHERE " + candidate + ") c USING (image, nth) OFFSET 0) s",
                "t.ctid = s.place AND t.tableoid = s.part AND s.n IS NOT NULL");
    }

    /** The columns by which most rows can be ruled out cheaply, and perhaps with an index. */
    private List<Integer> sieve(Batch rows, int columns) {
        List<TargetColumn> all = plan.identityColumns();
        List<Integer> sieve = new ArrayList<>();
        for (int at = 0; at < all.size(); at++) {
            Kind kind = all.get(at).type().kind();
            if (kind.isInteger()
                    || kind.isDated()
                    || kind == Kind.UUID
                    || Set.of("text", "character varying").contains(target.plainType(all.get(at)))) {
                sieve.add(at);
            }
        }
        RowCursor row = new RowCursor(rows, columns);
        while (row.next()) {
            sieve.removeIf(row::isNull);
        }
        return sieve;
    }

    private static String numbered(String image) {
        return image + " AS image, row_number() OVER (PARTITION BY " + image + ") AS nth";
    }

    private static String image(IntFunction<String> value, int count) {
        return "(ROW(" + list(IntStream.range(0, count).boxed().toList(), value) + ")::text COLLATE \"C\")";
    }

    private static String list(List<Integer> positions, IntFunction<String> value) {
        return positions.stream().map(value::apply).collect(joining(", "));
    }
}
