package dev.bulkhead.connector.kafka.client;

import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.read.JobFile;

/** Jobs that name a cluster, and need no more of Kafka than that. */
final class Clusters {
    private static final Connectors CONNECTORS = Connectors.load();

    static final String ENDS = "source.url: mysql://db1/shop\nsink.url: postgresql://db2/shop\n";

    private Clusters() {}

    /** {@code keys} are those of the cluster, in YAML's flow style without the braces. */
    static Job job(String keys) {
        return parse(ENDS + "events.topic: news\nkafka: {" + keys + "}");
    }

    static Job parse(String yaml) {
        return JobFile.parse(yaml, "shop", CONNECTORS);
    }
}
