package dev.bulkhead.routing.monitor;

import dev.bulkhead.engine.control.Control;

/** A table's route over JMX. The first attributes and operations have the names and meanings of Camel's own. */
public interface TableRouteMBean {
    String getCamelId();

    String getRouteId();

    /** {@code Suspended} or {@code Stopped} while its table is paused. */
    String getState();

    long getExchangesCompleted();

    long getExchangesFailed();

    long getFailuresHandled();

    long getExchangesTotal();

    long getExchangesInflight();

    long getMeanProcessingTime();

    void suspend() throws Control.Unable;

    void stop() throws Control.Unable;

    void resume() throws Control.Unable;

    void start() throws Control.Unable;

    String getTablePath();

    String getTableState();

    long getRowsWritten();

    long getDeadLetters();

    long getLagMillis();

    long getBacklogBytes();

    /** Empty unless the table has failed. */
    String getFailure();

    String getHint();

    void retry() throws Control.Unable;

    void resync() throws Control.Unable;
}
