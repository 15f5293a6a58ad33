package dev.bulkhead.engine.fault;

import dev.bulkhead.job.EndSpec;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Address;
import dev.bulkhead.plugin.Connector;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Gathers the evidence of a table's failure from what is at hand. It asks no server. */
final class Inquiry {
    private final Job job;
    private final Map<TablePath, TablePath> targets = new ConcurrentHashMap<>();

    Inquiry(Job job) {
        this.job = job;
    }

    void note(TablePath table, TablePath target) {
        targets.put(table, target);
    }

    Evidence into(TablePath table, Phase phase, Exception error, Diagnosis diagnosis) {
        Evidence found = error instanceof Refusal refusal ? refusal.evidence() : Evidence.NONE;
        boolean atSource = phase.atSource() || found.atSource();
        EndSpec end = atSource ? job.source().end() : job.sink().end();
        if (found.cause() == Cause.UNKNOWN) {
            found = read(end.connector(), error, diagnosis);
            found = atSource ? found.because(found.cause().atSource()) : found;
        }
        Optional<TablePath> object = found.object()
                .or(() ->
                        atSource ? Optional.of(table).filter(this::isStored) : Optional.ofNullable(targets.get(table)));
        return new Evidence(
                found.cause(),
                atSource,
                end.connector().name(),
                object,
                user(end.address()),
                found.columns(),
                unlessSecret(found.name()),
                unlessSecret(found.statement()),
                found.prerequisites());
    }

    /** SQL with a part blotted out would name something else, so such a text is not kept at all. */
    private String unlessSecret(String text) {
        return job.secrets().redact(text).equals(text) ? text : "";
    }

    private static Evidence read(Connector connector, Exception error, Diagnosis diagnosis) {
        if (error instanceof Refusal refusal && refusal.transform().isPresent()) {
            return Evidence.of(Cause.TRANSFORM);
        }
        if (diagnosis.blocked()) {
            return Evidence.of(Cause.LOCKED);
        }
        Exception original = error instanceof Refusal && error.getCause() instanceof Exception cause ? cause : error;
        Evidence found = connector
                .advisor()
                .map(advisor -> advisor.read(original))
                .orElseGet(() -> Evidence.of(Cause.ofState(diagnosis.sqlState())));
        if (found.columns().isEmpty()
                && error instanceof Refusal refusal
                && refusal.column().isPresent()) {
            found = found.in(refusal.column().get());
        }
        if (found.cause() != Cause.UNKNOWN) {
            return found;
        }
        return switch (diagnosis.scope()) {
            case ROW -> found.because(Cause.BAD_ROW);
            // Bulkhead's own reasons to try again have hints that say more.
            case TRANSIENT -> original instanceof Refusal ? found : found.because(Cause.INTERRUPTED);
            default -> found;
        };
    }

    /** The name of a query's result means nothing to the source. */
    private boolean isStored(TablePath table) {
        return job.source().tables().stream()
                .noneMatch(entry -> entry.query().isPresent() && entry.name().matches(table, table.schema()));
    }

    /** A datasource would have to be asked. */
    private String user(Address address) {
        return address instanceof Address.Fixed
                ? unlessSecret(address.login().namedUser().orElse(""))
                : "";
    }
}
