package dev.bulkhead.connector.kafka.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bulkhead.engine.control.Control;
import dev.bulkhead.engine.errand.JobDrop;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableState;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.testing.KafkaServer;
import dev.bulkhead.testing.Patience;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
import dev.bulkhead.testing.TestTopics;
import dev.bulkhead.testing.Unchecked;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AccessControlEntryFilter;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.awaitility.core.ThrowingRunnable;

/** A job from a new PostgreSQL database into topics of its own. */
final class Outflow implements AutoCloseable {

    private static final Duration PATIENCE = Duration.ofSeconds(90);

    final KafkaServer server;
    final TestDatabase source = PostgresServer.shared().database();
    final TestTopics topics;
    final TestJob job;
    private CompletableFuture<JobReport> run;

    Outflow(String sql) {
        this(KafkaServer.shared(), sql);
    }

    Outflow(KafkaServer server, String sql) {
        this.server = server;
        topics = new TestTopics(server);
        source.execute(sql);
        job = topics.sinkOf(TestJob.between(source, source)).set("parallelism", "2");
    }

    /** A table {@code (id, note)} of so many rows. */
    static String table(String name, boolean keyed, int rows) {
        return "CREATE TABLE %1$s (id int %2$s, note text); ALTER TABLE %1$s REPLICA IDENTITY %3$s; INSERT INTO %1$s SELECT g, md5(g::text) FROM generate_series(1, %4$d) g; ANALYZE %1$s;"
                .formatted(name, keyed ? "PRIMARY KEY" : "", keyed ? "DEFAULT" : "FULL", rows);
    }

    /** Starts it as a streaming job, and waits until these tables have arrived. */
    Outflow stream(String... tables) {
        run = job.set("mode", "streaming")
                .set("checkpoint.interval", "200ms")
                .set("sink.flush.interval", "10ms")
                .set("source.discovery_interval", "1s")
                .set("multi_table.heal_interval", "1s")
                .start();
        for (String table : tables) {
            awaitState(table, TableState.STREAMING);
        }
        return this;
    }

    TableStatus awaitState(String table, TableState state) {
        AtomicReference<TableStatus> seen = new AtomicReference<>();
        eventually(() -> {
            seen.set(job.control().stream()
                    .flatMap(control -> control.report().tables().stream())
                    .filter(status -> status.table().table().equals(table))
                    .findFirst()
                    .orElse(null));
            assertThat(seen.get())
                    .as(table)
                    .isNotNull()
                    .extracting(TableStatus::state)
                    .isEqualTo(state);
        });
        return seen.get();
    }

    /** The job's sink by itself. The caller closes it. */
    Sink openSink() throws Exception {
        var end = job.job().sink().end();
        return end.connector().sink(end.address(), end.options(), new Silence());
    }

    void order(Control.Order order, String table) throws Control.Unable {
        job.control().orElseThrow().order(order, Set.of(new TablePath("public", table)));
    }

    void eventually(ThrowingRunnable assertion) {
        Patience.until(
                await().atMost(PATIENCE).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(50)),
                run,
                job::warnings,
                assertion);
    }

    /** Readers have each of the source's rows once. */
    void assertMirrors(String... tables) {
        for (String table : tables) {
            assertThat(topics.rows(table).stream().sorted().toList())
                    .as(table)
                    .isEqualTo(source.rows("SELECT * FROM " + table).stream()
                            .sorted()
                            .toList());
        }
    }

    void awaitMirrors(String... tables) {
        eventually(() -> assertMirrors(tables));
    }

    List<TestTopics.Message> messages(String table) {
        return topics.settled(topics.topic(table));
    }

    List<String> ops(String table) {
        return messages(table).stream().map(TestTopics.Message::op).toList();
    }

    void configure(String topic, String setting, String value) throws Exception {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        server.admin()
                .incrementalAlterConfigs(Map.of(
                        resource,
                        List.of(new AlterConfigOp(new ConfigEntry(setting, value), AlterConfigOp.OpType.SET))))
                .all()
                .get();
        await().atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .until(() -> setting(topic, setting).equals(value));
    }

    String setting(String topic, String setting) throws Exception {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        return server.admin()
                .describeConfigs(List.of(resource))
                .all()
                .get()
                .get(resource)
                .get(setting)
                .value();
    }

    /** Has the job log in as the user to whom access rules apply. */
    Outflow loggedIn() {
        job.text("sink.brokers", server.saslBrokers())
                .set(
                        "sink.properties",
                        "{security.protocol: SASL_PLAINTEXT, sasl.mechanism: PLAIN, sasl.jaas.config: '"
                                + KafkaServer.jaas(KafkaServer.PASSWORD) + "'}");
        return this;
    }

    /** Allows that user these operations on the topic, and no others. */
    void allowOnly(String topic, AclOperation... operations) throws Exception {
        allowOnly(new ResourcePattern(ResourceType.TOPIC, topic, PatternType.LITERAL), operations);
    }

    void allowOnly(ResourcePattern resource, AclOperation... operations) throws Exception {
        AclBindingFilter its = new AclBindingFilter(resource.toFilter(), AccessControlEntryFilter.ANY);
        Set<AclBinding> rules = Stream.concat(
                        Stream.of(
                                new AccessControlEntry("User:nobody", "*", AclOperation.READ, AclPermissionType.ALLOW)),
                        Stream.of(operations)
                                .map(operation -> new AccessControlEntry(
                                        "User:" + KafkaServer.USER, "*", operation, AclPermissionType.ALLOW)))
                .map(entry -> new AclBinding(resource, entry))
                .collect(Collectors.toSet());
        server.admin().deleteAcls(List.of(its)).all().get();
        server.admin().createAcls(rules).all().get();
        await().atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .until(() -> Set.copyOf(
                                server.admin().describeAcls(its).values().get())
                        .equals(rules));
    }

    /** Ends a streaming job, which has met no shared failure. */
    void stop() {
        CompletableFuture<JobReport> ending = run;
        run = null;
        if (ending != null) {
            job.cancel();
            assertThat(Unchecked.get(() -> ending.get(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                            .error())
                    .isNull();
        }
    }

    @Override
    public void close() {
        stop();
        if (job.job().streaming().isPresent()) {
            Unchecked.get(() -> JobDrop.atSource(job.job(), new Silence()));
        }
    }

    static final class Silence implements Warnings {
        @Override
        public void warn(String message) {}

        @Override
        public void warn(TablePath table, String message) {}
    }
}
