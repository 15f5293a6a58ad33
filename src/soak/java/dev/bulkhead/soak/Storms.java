package dev.bulkhead.soak;

import java.io.IOException;
import java.time.Duration;

/** Inflicts the faults that concern the whole job. Each lifts itself. */
record Storms(Rig rig) {
    /** How long a fault lies in wait, as for a commit while another fault keeps the job from making any. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** Returns once it is over, and whether it has met anything. */
    boolean inflict(Fault fault) throws IOException {
        boolean either = fault.variant() % 2 == 0;
        return switch (fault.kind()) {
            case KILL -> rig.worker(fault.subject()).kill(PATIENCE);
            case FREEZE -> rig.worker(fault.subject()).freeze(fault.length(), PATIENCE);
            case FILL_DISK -> rig.worker(fault.subject()).disk().fill(fault.length());
            case CRASH_SOURCE -> crash(rig.source(), "source", fault);
            case CRASH_SINK -> crash(rig.sink(), "sink", fault);
            case CRASH_BROKER -> crash(rig.broker(), "broker", fault);
            case CUT -> rig.link(fault.subject()).cut(PATIENCE);
            case STALL -> rig.link(fault.subject()).stall(fault.length(), either, PATIENCE);
            case CUT_COMMIT -> rig.sink().link().cutCommit(either, fault.length(), PATIENCE);
            case REVOKE, CONSTRAINT, LOCK, DAMAGE_BACKLOG, REVOKE_SOURCE, LOCK_SOURCE ->
                throw new IllegalArgumentException(fault + " is a siege");
        };
    }

    private boolean crash(Crashable server, String link, Fault fault) {
        synchronized (server) {
            boolean used = rig.link(link).awaitUse(PATIENCE);
            server.crash();
            Wait.pause(fault.length());
            server.restart();
            return used;
        }
    }
}
