package dev.bulkhead.connector.mysql.sink;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.mysql.server.Errors;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** Adds parts to a table in one pass over its rows, and does without those that the server refuses. */
final class Alteration {
    /** MySQL wants a check's name to be unique in the database, where the table that is being replaced still has it. */
    private static final int CHECK_NAME_TAKEN = 3822;

    /** The table has an index, or in MariaDB a check, of that name. */
    private static final Set<Integer> ALREADY_THERE = Set.of(1061, 1826);

    /** A clause of {@code ALTER TABLE}, and perhaps the same without a name. */
    record Step(String subject, String clause, Optional<String> unnamed) {
        Step(String subject, String clause) {
            this(subject, clause, Optional.empty());
        }
    }

    private final Connection connection;
    private final String prefix;
    private final BiConsumer<String, String> leftOut;

    /** {@code leftOut} is told a step's subject and the server's reason. */
    Alteration(Connection connection, TablePath table, BiConsumer<String, String> leftOut) {
        this.connection = connection;
        this.prefix = "ALTER TABLE " + Syntax.NAMES.quote(table) + " ";
        this.leftOut = leftOut;
    }

    /** With {@code again}, some steps may have been taken before. */
    void apply(List<Step> steps, boolean again) throws SQLException {
        if (steps.size() > 1
                && refusalOf(steps.stream().map(Step::clause).collect(joining(", ")))
                        .isEmpty()) {
            return;
        }
        for (Step step : steps) {
            if (!again
                    || refusalOf(step.clause())
                            .filter(refused -> !ALREADY_THERE.contains(refused.getErrorCode()))
                            .isPresent()) {
                tryAlone(step);
            }
        }
    }

    /** Says whether the step was taken. */
    boolean tryAlone(Step step) throws SQLException {
        Optional<SQLException> refusal = refusalOf(step.clause());
        if (refusal.isPresent()
                && refusal.get().getErrorCode() == CHECK_NAME_TAKEN
                && step.unnamed().isPresent()) {
            refusal = refusalOf(step.unnamed().get());
        }
        refusal.ifPresent(refused -> leftOut.accept(step.subject(), Errors.message(refused)));
        return refusal.isEmpty();
    }

    private Optional<SQLException> refusalOf(String clauses) throws SQLException {
        try {
            Sql.execute(connection, prefix + clauses);
            return Optional.empty();
        } catch (SQLException refused) {
            if (!Errors.isPermanent(refused) || Errors.isDenied(refused)) {
                throw refused;
            }
            return Optional.of(refused);
        }
    }
}
