package dev.bulkhead.engine.table;

/** The tables' routes, as the engine sees them. */
public interface Routes {

    /** Hands a unit to its table's route, which is made if need be, and calls back when the route is through with it. */
    void send(Unit unit, Runnable whenThrough);

    /** The table will send no more. */
    void retire(TableRun table);
}
