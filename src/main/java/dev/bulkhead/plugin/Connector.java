package dev.bulkhead.plugin;

import dev.bulkhead.model.AgentStatus;
import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** A kind of system that Bulkhead reads or writes. Found by {@link java.util.ServiceLoader}; must be cheap to create. */
public interface Connector {

    /**
     * What a job tells the connector of one of its ends.
     *
     * @param stateDir the job's own folder, which need not exist yet
     * @param plugins finds the classes of Bulkhead and of the jars in {@code plugins/}
     * @param options the end's keys, relative to its section
     * @param database the connector that serves the end's URL, if it has one
     */
    record Setting(String job, Path stateDir, ClassLoader plugins, Options options, Optional<Connector> database) {}

    /** What {@code source.type} and {@code sink.type} call it, and the {@code plugin_name} that users see. */
    String name();

    /** Whether this connector serves the JDBC URL. One that serves none is chosen only by its name. */
    default boolean accepts(String url) {
        return false;
    }

    /** Whether an end may name it beside this URL. One that works through {@link Setting#database} fits any. */
    default boolean fits(String url) {
        return accepts(url);
    }

    /** Whether its ends have a URL and a login. If not, those keys are refused and it gets {@link Address#NONE}. */
    default boolean hasUrl() {
        return true;
    }

    default boolean isSource() {
        return true;
    }

    default boolean isSink() {
        return true;
    }

    /**
     * The connector that serves one end of one job. Called once its keys are valid, also for commands that never
     * connect, so it touches nothing. The message of an {@link IllegalArgumentException} is a mistake in the job file.
     */
    default Connector forJob(Setting setting) {
        return this;
    }

    /** Whether it is chosen only when no other connector accepts a URL. */
    default boolean isFallback() {
        return false;
    }

    /** Whether tables keep their schemas between two ends of this kind, rather than going to the default one. */
    default boolean keepsSchemas() {
        return false;
    }

    /** The keys that it adds under {@code source}. */
    default OptionRules sourceOptions() {
        return OptionRules.NONE;
    }

    /** The keys that it adds under {@code sink}. */
    default OptionRules sinkOptions() {
        return OptionRules.NONE;
    }

    /** Connects, and changes nothing. */
    default Source source(Address address, Options options, Warnings warnings) throws Exception {
        throw new UnsupportedOperationException(name() + " is no source");
    }

    /** Whether its sink has {@link Sink#instants}. */
    default boolean stages() {
        return false;
    }

    /** Whether several processes can read its source at once, each its own tables, and {@link ChangeLog#accompany} its log. If not, a cluster's other workers stand by. */
    default boolean sharesSource() {
        return false;
    }

    /** The same for its sink, whose journal then has a {@link Journal#ticket}. */
    default boolean sharesSink() {
        return false;
    }

    /** Whether the system at this address runs inside the process, so that no other can share it. */
    default boolean isEmbedded(Address address) {
        return false;
    }

    /** The agents that push to this job's source, by name. Any thread may ask at any time, and it never waits. */
    default List<AgentStatus> agents() {
        return List.of();
    }

    /** Whether it has a {@link #log}. */
    default boolean hasLog() {
        return false;
    }

    /** Whether its source keeps the log that a job has not read, until that job is dropped. */
    default boolean keepsLogForJobs() {
        return hasUrl() && hasLog();
    }

    /** Whether its source has no rows but those in its log. A batch job then follows that log as far as it reaches. */
    default boolean isOnlyLog() {
        return false;
    }

    /** Whether others push to its source. Only a streaming job can have it, and a table that is not there is yet to come. */
    default boolean listens() {
        return false;
    }

    /** Connects to a source's log of changes, and changes nothing. */
    default ChangeLog log(Address address, Options options, ChangeLog.Setting setting, Warnings warnings)
            throws Exception {
        throw new UnsupportedOperationException(name() + " has no log of changes");
    }

    /** Connects, and changes nothing. */
    default Sink sink(Address address, Options options, Warnings warnings) throws Exception {
        throw new UnsupportedOperationException(name() + " is no sink");
    }

    /** A connection of the caller's own, with the driver's usual behaviour. */
    default Connection connect(Address address) throws SQLException {
        throw new UnsupportedOperationException(name() + " is no database");
    }

    /** Classifies an error of this system by its code, never by its message. An unknown one has table scope. */
    Diagnosis diagnose(Exception error);

    /** The name of the constraint that an error is about, if the system gives it apart from the message. */
    default Optional<String> violatedConstraint(Exception error) {
        return Optional.empty();
    }

    /** What knows the SQL that mends this system's failures, if it is a database that has some. */
    default Optional<Advisor> advisor() {
        return Optional.empty();
    }
}
