package dev.bulkhead.connector.postgres.sink;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.postgres.server.PgErrors;
import dev.bulkhead.connector.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Statements that run in few round trips. Some may fail for want of something at the sink, and are then left out. */
final class Script {

    /** Missing objects and privileges, unsupported features, bad constants, values too large to index. */
    private static final Set<String> FORGIVEN_FAMILIES = Set.of("42", "3F", "0A", "22", "54");

    private static final String NULLS_PRESENT = "23502";

    /** {@code what} names an optional statement's work in the warning; it is null for one that has to succeed. */
    private record Step(String sql, @Nullable String what) {}

    private final List<Step> steps = new ArrayList<>();

    Script must(String sql) {
        steps.add(new Step(sql, null));
        return this;
    }

    void may(String sql, String what) {
        steps.add(new Step(sql, what));
    }

    /** {@code quote} gives what may be said of a server's message. */
    void run(Connection connection, Consumer<String> warn, UnaryOperator<String> quote) throws SQLException {
        int from = 0;
        while (from < steps.size()) {
            boolean optional = steps.get(from).what() != null;
            int to = from;
            while (to < steps.size() && (steps.get(to).what() != null) == optional) {
                to++;
            }
            List<Step> run = steps.subList(from, to);
            String all = run.stream().map(Step::sql).collect(joining(";\n"));
            if (!optional) {
                Sql.execute(connection, all);
            } else if (attempt(connection, all).isPresent()) {
                for (Step step : run) {
                    attempt(connection, step.sql())
                            .ifPresent(reason ->
                                    warn.accept("Left out: " + step.what() + " (" + quote.apply(reason) + ")."));
                }
            }
            from = to;
        }
    }

    /** Runs statements that may fail without costing the transaction, and returns the reason if they did. */
    static Optional<String> attempt(Connection connection, String sql) throws SQLException {
        // On its own, since a server that cannot parse one statement of several runs none of them.
        Sql.execute(connection, "SAVEPOINT optional");
        try {
            Sql.execute(connection, sql + ";\nRELEASE optional");
            return Optional.empty();
        } catch (SQLException failure) {
            if (!FORGIVEN_FAMILIES.contains(PgErrors.family(failure))
                    && !PgErrors.state(failure).equals(NULLS_PRESENT)) {
                throw failure;
            }
            Sql.execute(connection, "ROLLBACK TO optional; RELEASE optional");
            return Optional.of(PgErrors.message(failure));
        }
    }
}
