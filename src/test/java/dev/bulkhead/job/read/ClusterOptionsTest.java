package dev.bulkhead.job.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.job.Connectors;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterOptionsTest {
    private static final Connectors CONNECTORS = Connectors.load();
    private static final String SOURCE = "source.url: postgresql://app@db1/shop\n";
    private static final String SINK = "sink.url: postgresql://app@db2/shop\n";
    private static final String STATE = "state.url: postgresql://app@db2/state\n";
    private static final String CLUSTER = STATE + "cluster.brokers: kafka1\n";

    private static String settings(String yaml) throws Exception {
        return JobFile.parse(SOURCE + CLUSTER + yaml, "shop", CONNECTORS)
                .cluster()
                .orElseThrow()
                .settings();
    }

    /** The digest is spelled out, since workers compare it across processes, and across versions in a rolling upgrade. */
    @Test
    void everySortOfEntryHasTheSameDigestInEveryProcess() throws Exception {
        assertThat(settings(SINK + """
                sink.types: {uuid: text, json: text}
                source.exclude: ['tmp_*', '"a*b".c?']
                source.tables:
                  - public.*
                  - {name: a, where: id > 1, columns: [id, at], column_types: {id: bigint, at: text}}
                  - {name: b, incremental: {column: at, overlap: 5m}, sink: {schema: s, table: t, evolve: true}}
                  - {name: c, query: SELECT 1, sink: {data_save_mode: DROP_DATA}}
                transforms:
                  - {type: keep, tables: [a], columns: [id]}
                  - {type: drop, except: [a], columns: [x*], if_present: true}
                  - {type: rename, tables_regex: 'a.*', columns: {a: b, c: d}, case: LOWER, replace: [{from: x+, to: y}]}
                  - {type: mask, columns: [card], with: '#', keep_last: 4}
                  - {type: hash, columns: [mail], algorithm: MD5, secret: pepper}
                  - {type: constants, columns: {one: '1', two: '2'}}
                  - {type: metadata, columns: {shard: table}}
                  - {type: sql, tables: c, query: SELECT id FROM c}
                  - {type: key, columns: [id]}
                  - {type: row_kinds, exclude: [DELETE, TRUNCATE]}
                  - {type: rename_table, prefix: p_, replace: [z]}
                  - {type: filter_tables, table: 'old_.*', mode: EXCLUDE}
                """)).isEqualTo("731cec8ed22c3e9fa7e9b9a70a1d4161");
    }

    @Test
    void workersMayDifferInHowTheyWorkButNotInWhatTheyWrite() throws Exception {
        assertThat(settings("sink.url: postgresql://other@proxy/shop\nparallelism: 2\ncluster.worker: b"))
                .isEqualTo(settings(SINK));
        String topics = "sink.type: kafka\nsink.brokers: kafka1\n";
        assertThat(List.of(
                        settings(SINK),
                        settings(SINK + "mode: streaming"),
                        settings(SINK + "source.tables: [{name: a, where: id > 1}]"),
                        settings(SINK + "source.tables: [{name: a, where: id > 2}]"),
                        settings(SINK + "source.inherited_rows: false"),
                        settings(SINK + "transforms: [{type: hash, columns: [a], secret: one}]"),
                        settings(SINK + "transforms: [{type: hash, columns: [a], secret: two}]"),
                        settings(topics),
                        settings(topics + "sink.topic: all"),
                        settings(topics + "sink.format: CANAL_JSON")))
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {partitions: 4}                                          | cluster.brokers
            {brokers: k, partitions: 0}                              | cluster.partitions
            {brokers: k, partitions: 2, min_workers: 3}              | each worker needs a partition
            {brokers: k, session_timeout: 10}                        | with its unit
            {brokers: k, worker: ''}                                 | cluster.worker
            {brokers: k, properties: {group.id: mine}}               | the job's name decides the group
            {brokers: k, properties: {session.timeout.ms: 45000}}    | cluster.session_timeout decides it
            {brokers: k, properties: {partition.assignment.strategy: x}} | remove properties.partition.assignment.strategy
            {brokers: k, properties: {acks: 1}}                      | cluster: remove properties.acks
            {brokers: k, properties: {sasl.jaas.config: tulip}}      | cluster: properties.sasl.jaas.config
            """)
    void aMistakeIsNamed(String cluster, String expected) {
        assertThatThrownBy(() -> JobFile.parse(SOURCE + SINK + STATE + "cluster: " + cluster, "shop", CONNECTORS))
                .hasMessageContaining(expected)
                .hasMessageNotContaining("tulip");
    }

    @Test
    void aClusterNeedsStateThatAllMachinesReach() {
        assertThatThrownBy(() -> JobFile.parse(SOURCE + SINK + "cluster.brokers: k", "shop", CONNECTORS))
                .hasMessageContaining("set state.url");
        assertThatThrownBy(() -> settings("sink.type: console")).hasMessageContaining("one machine's state.dir");
    }
}
