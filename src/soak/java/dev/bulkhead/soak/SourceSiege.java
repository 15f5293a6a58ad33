package dev.bulkhead.soak;

import static dev.bulkhead.soak.Database.JOB_ACCOUNT;
import static dev.bulkhead.soak.Database.JOB_USER;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;

/**
 * Keeps the job from reading a table at the source. The log asks for neither a table's privileges nor its lock, so the table is made to
 * need a copy: it is created if it is not there yet, and otherwise gets a column whose values the log does not tell.
 */
final class SourceSiege implements Siege {
    private static final int STIRS_PER_TRY = 10;

    private final Fault fault;
    private final Database source;
    private final SourceTable table;
    private Sink.Remedy remedy;
    private int stirs;

    SourceSiege(Fault fault, Database source, List<SourceTable> tables) {
        this.fault = fault;
        this.source = source;
        table = tables.stream()
                .filter(each -> each.name().equals(fault.subject()))
                .findFirst()
                .orElseThrow();
        remedy = lay();
    }

    /** Makes the job's user. MySQL's is granted each table by itself, which takes CREATE while the table is not there. */
    static void admitJob(Database source, List<SourceTable> tables) {
        String name = source.data().name();
        if (source.dialect() == Dialect.POSTGRES) {
            source.insist(
                    "CREATE USER " + JOB_USER + " REPLICATION; GRANT CREATE ON DATABASE " + name + " TO " + JOB_USER);
            return;
        }
        source.insist(
                "CREATE USER " + JOB_ACCOUNT + "; GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + JOB_ACCOUNT
                        + "; GRANT LOCK TABLES ON " + name + ".* TO " + JOB_ACCOUNT
                        + tables.stream()
                                .map(each -> "; GRANT CREATE, SELECT ON " + each.name() + " TO " + JOB_ACCOUNT)
                                .collect(Collectors.joining()));
    }

    private Sink.Remedy lay() {
        AtomicBoolean exists = new AtomicBoolean();
        source.insist(() -> exists.set(source.tables().contains(table())), "list its tables");
        List<String> provocation = exists.get()
                ? rewrite()
                : new Statements(table, source.dialect(), new Random(fault.number())).creation();
        if (fault.kind() == Kind.LOCK_SOURCE) {
            return source.lock(table(), provocation);
        }
        String account = source.dialect().pick(JOB_USER, JOB_ACCOUNT);
        String grant = "GRANT SELECT ON " + table() + " TO " + account;
        // MySQL refuses to revoke twice, as after an answer that was lost.
        String revoke = source.dialect().pick("", "GRANT CREATE, SELECT ON " + table() + " TO " + account + "; ")
                + "REVOKE SELECT ON " + table() + " FROM " + account;
        List<String> statements = new ArrayList<>(provocation);
        statements.add(exists.get() ? 0 : 1, revoke);
        statements.forEach(source::insist);
        return () -> source.insist(grant);
    }

    /** The row that follows makes the job look at the catalog. */
    private List<String> rewrite() {
        String column = "f" + fault.number() + "_" + stirs;
        return List.of("ALTER TABLE " + table() + " ADD COLUMN " + column + " int DEFAULT "
                + source.dialect().pick("7 + 0 * random()", "(n + 7)") + "; UPDATE " + table()
                + " SET n = n + 1 WHERE id = 1");
    }

    @Override
    public Fault fault() {
        return fault;
    }

    /** The job may have got its copy before the fault took hold, or while a crash had released the lock. */
    @Override
    public void stir() {
        if (++stirs % STIRS_PER_TRY == 0) {
            remedy.apply();
            remedy = lay();
        }
    }

    @Override
    public void lift() {
        remedy.apply();
    }
}
