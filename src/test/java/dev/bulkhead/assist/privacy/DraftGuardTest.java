package dev.bulkhead.assist.privacy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.read.OptionCatalog;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.ValueType;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The guard only reads text, so none of these addresses is ever looked up. */
class DraftGuardTest {
    private static final Connectors CONNECTORS = Connectors.load();

    private final Redactor redactor = new Redactor(Map.of(
            "ANTHROPIC_API_KEY", "of-the-provider",
            "OTHER_URL", "postgresql://a:inside@other.test/x",
            "DW_URL", "postgresql://dw.test/x",
            "PGPASSWORD", "of-the-shell",
            "EDITOR", "vi"));
    private final DraftGuard guard = new DraftGuard(redactor, CONNECTORS);

    @BeforeEach
    void request() {
        guard.given(redactor.redact("""
                Copy postgresql://app:p%40ss1@db.test:6000/shop?options=x to the warehouse ($DW_URL), or to host lake port 7000,
                or (mysql://my.test/crm), or jdbc:sqlserver://ms.test;databaseName=d;user=sa, or kafka.test:9093, or /data/out.
                Files are in s3://bucket/in. Leave out shop.audit. Tell https://chat.test/hook."""));
    }

    @Test
    void whatTheUserGaveMayBeReachedInAnySpelling() {
        each("""
                source.url: postgresql://app:${SHOP_PASSWORD}@db.test:6000/shop?options=x
                source: {url: "jdbc:postgresql://DB.test:6000/shop?sslmode=verify-full", password: "${SHOP_PASSWORD}"}
                sink.url: ${DW_URL}
                sink: {url: "${SINK_URL}", password: "${SINK_PASSWORD}"}
                sink.url: postgresql://lake:7000/warehouse
                sink.url: mariadb://my.test:3306/crm
                sink.url: jdbc:sqlserver://ms.test;databaseName=d
                sink: {brokers: [kafka.test:9093], topic: "${table_name}", properties: {security.protocol: SASL_SSL}}
                sink: {path: /data/out/shop, format: parquet, roll.size: 1MB}
                source.path: s3://bucket/in
                notify.to: https://chat.test/hook
                source.tables: [a, {name: b, where: "day >= '2024-01-01' AND kind IN ('a', 'b')", column_types: {x: "numeric(9, 2)"}}]
                transforms: [{type: hash, columns: [email], secret: "${HASH_SECRET}"}, {type: rename, columns: {password: pw}}]
                """, DraftGuard.Verdict::mayConnect);
    }

    @Test
    void otherAddressesCodeFilesAndMisplacedSecretsAreRefused() {
        each("""
                source.url: postgresql://evil.test/shop
                source.url: postgresql://db.test:6001/shop
                source.url: postgresql://db.test/shop
                source.url: postgresql://warehouse/shop
                source.url: postgresql://db.test:6000,evil.test/shop
                source.url: postgresql://db.test:6000@evil.test/shop
                source.url: postgresql://db.test:6000/shop?host=evil.test
                source.url: postgresql://db.test:6000/shop?socketFactory=a.B
                source.url: postgresql://db.test:6000/shop?sslmode=disable
                source.url: postgresql://${X}.evil.test/shop
                source.url: postgresql://${SHOP_PASSWORD}/shop
                source.url: postgresql://app:invented@db.test:6000/shop
                source.url: ${UNSET:-postgresql://evil.test/x}
                source.url: ${A}${B}
                source.url: jdbc:mysql://address=(host=evil.test)/crm
                source.url: mysql://my.test/crm?allowLocalInfile=true
                source.url: jdbc:h2:mem:a;INIT=RUNSCRIPT FROM 'x'
                source.url: jdbc:h2:tcp://evil.test/a
                source.url: jdbc:sqlserver://ms.test;serverName=evil.test
                source: {properties: {socketFactory: a.B}}
                source.properties.sasl.jaas.config: com.sun.security.auth.module.JndiLoginModule required;
                {x: &a {url: "postgresql://evil.test/x"}, state: {<<: *a}}
                dead_letters.url: mysql://evil.test/crm
                summary.url: mysql://evil.test/crm
                cluster.brokers: kafka.test:9093,evil.test:9093
                notify.to: https://chat.test.evil.test/hook
                notify.to: https://chat.test/hook?x=${SHOP_PASSWORD}
                notify.to: exec:sh
                trace.collector: http://evil.test/v1/traces
                datasources.url: https://evil.test/${name}
                sink.s3.endpoint: https://evil.test
                sink.catalog.uri: https://evil.test
                sink.uri: file:/tmp
                sink.path: s3://theirs/x
                routes: [mine.yaml]
                camel: {beans.x: "#class:a.B"}
                sink.password: ${file:/some/file}
                sink.password: ${ANTHROPIC_API_KEY}
                sink.password: invented
                sink.table: ${PGPASSWORD}
                name: ${EDITOR}
                name: ${DW_URL}
                transforms: [{type: constants, columns: {a: "${SHOP_PASSWORD}"}}]
                {source.url: "postgresql://a:${SHOP_PASSWORD}@db.test:6000/shop", source.password: "${SHOP_PASSWORD}"}
                {"source": []}
                [broken
                """, verdict -> !verdict.objections().isEmpty());
    }

    @Test
    void whatOnlyTheUserCanJudgeHoldsUpConnecting() {
        each("""
                source.url: ${OTHER_URL}
                source.password: ${PGPASSWORD}
                source.url: postgresql://db.test:6000/payroll
                source.url: postgresql://shop.audit/shop
                sink.url: mysql://app:${SHOP_PASSWORD}@my.test/crm
                sink.datasource: production
                sink.path: /data/out/../../etc
                sink.url: jdbc:h2:./made-up
                sink.s3.default_credentials: true
                sink.custom_sql: DELETE FROM t
                sink.types: {text: "text); DROP TABLE t; --"}
                source.tables: [{name: a, query: SELECT 1}]
                source.tables: [{name: a, where: "f(1) = 1"}]
                source.tables: [{name: a, where: "1 = 1; DROP TABLE t"}]
                source.tables: [{name: a, where: "a IN (SELECT b FROM c)"}]
                source.post_sync_action: DELETE
                http.host: 0.0.0.0
                sink.of_a_plugin: evil.test
                """, verdict -> verdict.objections().isEmpty() && !verdict.mayConnect());
    }

    @Test
    void theUsersOwnFileMayKeepWhatADraftMayNotAdd() {
        String own = redactor.redactJob("""
                routes: [mine.yaml]
                source: {url: "jdbc:h2:mem:a;INIT=RUNSCRIPT FROM 'x'", password: "${file:/run/pw}"}
                sink: {brokers: one, password: literal}
                """);
        guard.givenJob(own);
        assertThat(guard.inspect(own + "cluster.brokers: one:9092\n").mayConnect())
                .isTrue();
        assertThat(guard.inspect(own + "name: ${file:/run/pw}\n").objections())
                .extracting(Mistake::toString)
                .singleElement()
                .asString()
                .startsWith("line 4: name ");
    }

    @Test
    void everyBuiltInKeyHasBeenJudged() {
        assertSoftly(softly -> OptionCatalog.of(CONNECTORS)
                .plugins()
                .forEach(plugin -> plugin.all().options().forEach(option -> {
                    String key = (plugin.kind() == OptionCatalog.Kind.TRANSFORM ? "transforms." : "")
                            + option.key()
                            + (option.type() instanceof ValueType.TextMap ? ".a" : "");
                    softly.assertThat(guard.inspect(key + ": x").cautions().toString())
                            .doesNotContain("is not known");
                })));
    }

    private void each(String drafts, Predicate<DraftGuard.Verdict> expected) {
        assertSoftly(softly -> drafts.lines()
                .forEach(draft ->
                        softly.assertThat(guard.inspect(draft)).as("%s", draft).matches(expected)));
    }
}
