package dev.bulkhead.job;

import dev.bulkhead.plugin.Connector;
import dev.bulkhead.plugin.Group;
import dev.bulkhead.plugin.TopicConnector;
import dev.bulkhead.plugin.Warnings;
import java.util.Optional;

/**
 * How the processes that run one job find each other.
 *
 * @param minWorkers how many have to be there for the job to start
 * @param worker what this process is called among them, if the job says
 * @param settings a digest of the keys in which they have to agree
 */
public record ClusterSpec(
        TopicConnector connector,
        Connector.Setting brokers,
        Group.Setting group,
        int minWorkers,
        Optional<String> worker,
        String settings) {

    public static final String SECTION = "cluster";

    /** Touches nothing. */
    public TopicConnector.Topics open(Warnings warnings) {
        return connector.topics(brokers, SECTION, warnings);
    }

    @Override
    public String toString() {
        return group.toString();
    }
}
