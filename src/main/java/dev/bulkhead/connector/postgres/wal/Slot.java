package dev.bulkhead.connector.postgres.wal;

import dev.bulkhead.connector.postgres.server.Errands;
import dev.bulkhead.connector.postgres.server.PgErrors;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Digest;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.PositionLostException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A job's replication slot.
 *
 * @param name also that of its publication; it needs no quotes
 * @param signature the {@code application_name} by which the job knows its own earlier readers
 */
public record Slot(Errands errands, String name, String signature) {
    private static final Pattern PLAIN = Pattern.compile("[a-z0-9_]{1,54}");
    private static final int KEPT_LETTERS = 41;
    private static final int DIGEST_LETTERS = 12;
    private static final Duration RELEASE = Duration.ofSeconds(5);

    /** The slot or the publication is missing, the slot is invalid, a file of the log has been removed. */
    private static final Set<String> LOST = Set.of("42704", "55000", "58P01");

    /** Read through JSON where older servers do not have the column. */
    private static final String STATE = """
            SELECT coalesce(database = current_database(), false) AS here, coalesce(s.database, '') AS database,
                   coalesce(plugin = 'pgoutput' AND NOT temporary AND j ->> 'two_phase' IS DISTINCT FROM 'true', false) AS suitable,
                   j ->> 'wal_status' = 'lost' OR j ->> 'invalidation_reason' IS NOT NULL OR j ->> 'conflicting' = 'true' AS invalid,
                   confirmed_flush_lsn - '0/0' AS confirmed, restart_lsn - '0/0' AS kept, active_pid,
                   coalesce(application_name, '') AS application,
                   a.pid IS NOT NULL AND coalesce(wait_event_type, '') NOT IN ('Client', 'Activity') AS busy
            FROM pg_replication_slots s LEFT JOIN pg_stat_get_activity(active_pid) a ON a.pid = active_pid, to_jsonb(s) j
            WHERE slot_name = '%s'""";

    /**
     * What the server says of it. {@code kept} and {@code busy} are as in a {@link Sighting}.
     *
     * @param confirmed 0 while it is being created
     * @param holder the process that uses it, or 0
     */
    public record State(
            boolean here,
            String database,
            boolean suitable,
            boolean invalid,
            long confirmed,
            long kept,
            int holder,
            String application,
            boolean busy) {}

    public static Slot of(Errands errands, ChangeLog.Setting setting) {
        String home = machine() + " " + setting.scratch().toAbsolutePath().normalize();
        return new Slot(
                errands, nameFor(setting.job()), "bulkhead " + Digest.of(home).substring(0, DIGEST_LETTERS));
    }

    /** Jobs of one name on two machines may have the same folder, and only containers export the variable. */
    private static String machine() {
        try {
            return Files.readString(Path.of("/etc/hostname"));
        } catch (IOException otherSystem) {
            return System.getenv("HOSTNAME") + " " + System.getenv("COMPUTERNAME");
        }
    }

    /** A name that a slot cannot have is made to fit, and kept apart from others by its digest. */
    public static String nameFor(String job) {
        if (PLAIN.matcher(job).matches()) {
            return "bulkhead_" + job;
        }
        String plain = job.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_]", "_");
        return "bulkhead_" + plain.substring(0, Math.min(plain.length(), KEPT_LETTERS)) + "_"
                + Digest.of(job).substring(0, DIGEST_LETTERS);
    }

    /** Whether reading from a slot has failed for good. */
    public static boolean isLost(SQLException failure) {
        return LOST.contains(PgErrors.state(failure));
    }

    public Optional<State> state() throws SQLException {
        return errands.ask(this::state);
    }

    Optional<State> state(Connection connection) throws SQLException {
        List<State> found = new ArrayList<>();
        Sql.query(
                connection,
                STATE.formatted(name),
                row -> found.add(new State(
                        row.getBoolean("here"),
                        row.getString("database"),
                        row.getBoolean("suitable"),
                        row.getBoolean("invalid"),
                        row.getLong("confirmed"),
                        row.getLong("kept"),
                        row.getInt("active_pid"),
                        row.getString("application"),
                        row.getBoolean("busy"))));
        return found.stream().findFirst();
    }

    /** Why the job can neither use the slot that has its name, nor replace it. */
    public Optional<Refusal> obstacle() throws SQLException {
        return state().filter(state -> !state.here() || !state.suitable())
                .map(state -> new Refusal(
                        Scope.FATAL,
                        "the replication slot " + name
                                + (state.here() || state.database().isEmpty()
                                        ? " is not a lasting pgoutput slot without two-phase decoding"
                                        : " belongs to the database " + state.database()),
                        "Give this job another name or, if nothing needs the slot: SELECT " + dropping()));
    }

    /** Makes sure that it has the log from the position on, and says where it is confirmed. */
    public long require(long lsn) throws SQLException, PositionLostException {
        State state = state().filter(found -> found.here() && found.confirmed() != 0)
                .orElseThrow(() -> new PositionLostException("the replication slot " + name + " is gone"));
        if (state.invalid()) {
            throw new PositionLostException("the source has invalidated the replication slot " + name
                    + ", and discarded the log that it kept (see max_slot_wal_keep_size)");
        }
        if (state.confirmed() > lsn) {
            throw new PositionLostException("the replication slot " + name + " has moved on to "
                    + WalPosition.spell(state.confirmed()) + ", past the job's position " + WalPosition.spell(lsn)
                    + ": it was made anew, or another job of this name has read from it");
        }
        return state.confirmed();
    }

    /** For a job that cannot show by a position that the slot is its own: ends no reader but one that it has left itself. */
    public void requireUnused() throws SQLException {
        Optional<State> held = state().filter(state -> state.here() && state.holder() != 0);
        if (held.isEmpty()) {
            return;
        }
        if (held.get().application().equals(signature)) {
            evict();
        } else if (!awaitRelease(RELEASE)) {
            throw new Refusal(
                    Scope.FATAL,
                    "the replication slot " + name + " is in use by process "
                            + held.get().holder() + " at the source, probably for another job of this name",
                    "Give this job another name, or stop the other. One that has died lets go within 30 seconds");
        }
    }

    /** Ends the process that uses it. */
    public void evict() throws SQLException {
        try {
            errands.strings("SELECT pg_terminate_backend(active_pid) FROM pg_replication_slots WHERE slot_name = '"
                    + name + "' AND database = current_database() AND active");
        } catch (SQLException failure) {
            // Another user's process may still go by itself.
            if (!PgErrors.state(failure).equals(PgErrors.NO_PRIVILEGE)) {
                throw failure;
            }
        }
        if (!awaitRelease(RELEASE)) {
            throw new Refusal(
                    Scope.SHARED,
                    "the replication slot " + name + " is in use by a process that this user cannot end",
                    "End the process that pg_replication_slots names in active_pid");
        }
    }

    boolean awaitRelease(Duration patience) throws SQLException {
        return errands.await(
                patience,
                connection ->
                        state(connection).filter(state -> state.holder() != 0).isEmpty());
    }

    public void drop() throws SQLException {
        errands.strings("SELECT " + dropping());
    }

    private String dropping() {
        return "pg_drop_replication_slot('" + name + "')";
    }
}
