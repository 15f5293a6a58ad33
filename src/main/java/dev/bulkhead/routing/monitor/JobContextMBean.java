package dev.bulkhead.routing.monitor;

/** What Hawtio needs of a Camel context in order to show its routes. Nothing here changes the job. */
public interface JobContextMBean {
    String getCamelId();

    String getCamelVersion();

    String getState();

    long getUptimeMillis();

    String dumpRoutesAsXml() throws Exception;

    /** Bulkhead counts for whole routes, so the arguments, which ask for more, make no difference. */
    String dumpRoutesStatsAsXml(boolean fullStats, boolean includeProcessors);
}
