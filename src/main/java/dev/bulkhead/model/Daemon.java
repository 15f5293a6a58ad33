package dev.bulkhead.model;

import java.util.concurrent.ThreadFactory;

/** Makes threads that do not keep the process alive. */
public final class Daemon {

    private Daemon() {}

    /** It has yet to be started. */
    public static Thread thread(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        return thread;
    }

    public static ThreadFactory factory(String name) {
        return work -> thread(name, work);
    }
}
