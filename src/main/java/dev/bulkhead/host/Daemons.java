package dev.bulkhead.host;

import java.util.concurrent.ThreadFactory;

/** Bulkhead's own threads. None keeps the process alive, since any may be stuck in a driver when its job has ended. */
public final class Daemons {

    private Daemons() {}

    public static Thread start(String role, Runnable work) {
        Thread thread = unstarted(role, work);
        thread.start();
        return thread;
    }

    /** @param role follows {@code bulkhead-} in the thread's name */
    public static Thread unstarted(String role, Runnable work) {
        Thread thread = new Thread(work, "bulkhead-" + role);
        thread.setDaemon(true);
        return thread;
    }

    /** For an executor. */
    public static ThreadFactory factory(String role) {
        return work -> unstarted(role, work);
    }
}
