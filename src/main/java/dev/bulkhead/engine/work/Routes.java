package dev.bulkhead.engine.work;

import dev.bulkhead.model.TablePath;

/** The tables' routes, as the engine sees them. */
public interface Routes {
    /** Hands the work to its table's route, which is made if need be, and calls back when the route is through with it. */
    void send(Work work, Runnable whenThrough);

    /** The same for several tables' changes, which have been through their own routes and share a transaction. */
    void convey(Task convoy, Runnable whenThrough);

    /** Half opens the table's breaker, if it is open, so that the next work finds out whether the table has healed. */
    void probe(TablePath table);

    /** The table will send no more. */
    void retire(TablePath table);
}
