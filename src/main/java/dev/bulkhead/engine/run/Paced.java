package dev.bulkhead.engine.run;

import java.util.function.LongSupplier;

/** Does a job whenever it is asked to, unless that would take more than a tenth of the time; it is then owed. */
final class Paced {
    private static final int REST_PER_WORK = 9;

    private final Runnable job;
    private final LongSupplier nanos;
    private long restsUntil;
    private boolean owed;

    Paced(Runnable job, LongSupplier nanos) {
        this.job = job;
        this.nanos = nanos;
        this.restsUntil = nanos.getAsLong();
    }

    synchronized void ask() {
        owed = true;
        catchUp();
    }

    /** Does what is owed, if it has rested enough. */
    synchronized void catchUp() {
        long began = nanos.getAsLong();
        if (owed && began - restsUntil >= 0) {
            owed = false;
            job.run();
            long ended = nanos.getAsLong();
            restsUntil = ended + REST_PER_WORK * (ended - began);
        }
    }
}
