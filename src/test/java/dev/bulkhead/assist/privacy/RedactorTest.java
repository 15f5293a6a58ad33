package dev.bulkhead.assist.privacy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.Percent;
import dev.bulkhead.job.read.JobFile;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RedactorTest {
    private static final List<String> PLACES =
            """
            copy postgresql://app:%s@db.internal:5432/shop to the warehouse
            from mysql://me@corp:%s@db/shop, please
            jdbc:postgresql://db/shop?user=app&password=%s&ssl=true
            "jdbc:mariadb://db/shop?password=%s"
            jdbc:sqlserver://db;user=sa;password=%s;encrypt=true
            jdbc:sqlserver://db;password={%s}
            jdbc:oracle:thin:scott/%s@db:1521/shop
            jdbc:mysql://address=(host=db)(password=%s)/shop
            app:%s@tcp(db:3306)/shop
            db:5432:shop:app:%s
            host=db password=%s dbname=shop
            host=db password = '%s' dbname=shop
            PGPASSWORD=%s psql -h db
            export STRIPE_KEY="%s"
            mysql -u app -p%s shop
            tool --password %s --host db
            tool --api-key=%s
            curl -u app:%s https://example.test
            {"user": "app", "password": "%s"}
            {\\"password\\":\\"%s\\"}
            source:¶  password: %s # ours¶  user: app
            source:¶  password: |¶    %s¶  user: app
            source: {user: app, password: %s}
            password: ${UNSET:-%s}
            <password>%s</password>
            sasl.jaas.config=a.PlainLoginModule required username="a" password="%s";
            Authorization: Bearer %s
            X-Api-Key: %s
            CREATE USER a IDENTIFIED BY '%s';
            ALTER ROLE a PASSWORD '%s';
            the password is %s.
            THE PASSWORD IS %s
            the password for the shop database is "%s", thanks
            my password's %s
            log in as app with password %s and copy it
            user app, pw %s
            (token %s)
            the password is: %s
            I changed the password to %s
            %s is the password
            das Passwort ist %s
            """.lines().map(place -> place.replace('¶', '\n')).toList();

    private final Redactor redactor = new Redactor(Map.of());

    @Test
    void aSecretIsFoundWhereverItIsAnnouncedAndItsValueIsKept() {
        Random random = new Random(13);
        assertSoftly(softly -> PLACES.forEach(place -> {
            for (int round = 0; round < 10; round++) {
                String secret = "Zq" + letters(random, "abcXYZ0189_-", 8) + "7x";
                Redactor fresh = new Redactor(Map.of());
                String text = fresh.redact(place.replace("%s", secret));
                softly.assertThat(text).as(place).doesNotContain("Zq").isEqualTo(fresh.redact(text));
                softly.assertThat(fresh.environmentFor(text).values()).as(place).containsExactly(secret);
            }
        }));
    }

    @Test
    void plainWordsAreSecretsWhereTheyAreCalledSo() {
        assertSoftly(softly -> Stream.of(
                        "the password is swordfish",
                        "user app password swordfish",
                        "password: swordfish",
                        "with the password swordfish",
                        "the password is 'open swordfish now'",
                        "source:\n  password: open swordfish now\n",
                        "postgresql://app:open swordfish@db/shop",
                        "postgresql://app:12/swordfish@db/shop",
                        "https://example.test/f?sig=swordfish")
                .forEach(text ->
                        softly.assertThat(new Redactor(Map.of()).redact(text)).doesNotContain("swordfish")));
    }

    @Test
    void requestsWithoutSecretsStayAsTheyAre() {
        assertSoftly(softly -> """
                copy shop to the warehouse, without the audit tables, and mask emails
                mask the password column and drop password_hash, token and api_key
                drop the password and token columns of users
                hash users.password everywhere; the password is in ${SHOP_PASSWORD}
                the password is wrong, and the token is expired
                rename password to pw_hash
                only rows where (a, b)=(1, 2), and leave out token *_tmp
                copy postgresql://app@db:5432/shop?user=a@b and mail ops@example.test
                from mysql://db:3306/shop to postgresql://app:${PW}@dw/main
                replace emails with the value REDACTED, where status = 'paid' and token_type = 'x'
                run INSERT INTO t VALUES (:id, ?) for each row
                write to /tmp/junit-1234567890123456789/Exports2024/customer_order_line_items_archive_2024_q1
                password=$PGPASSWORD s3.default_credentials: true
                """.lines()
                .forEach(text -> softly.assertThat(redactor.redact(text)).isEqualTo(text)));
    }

    @Test
    void anyPasswordInAUrlReachesTheJobWhetherTheDraftKeepsItThereOrNot() {
        Random random = new Random(5);
        Connectors connectors = Connectors.load();
        for (int round = 0; round < 60; round++) {
            String secret = "Zq" + letters(random, "ab1@:/?#&+ '\"\\$é{}", 8) + "x";
            Redactor fresh = new Redactor(Map.of());
            String typed = round % 2 == 0 ? Percent.encode(secret) : secret.replace(" ", "%20");
            assertThat(fresh.redact("postgresql://app:" + typed + "@db/shop"))
                    .as(typed)
                    .isEqualTo("postgresql://app:${SHOP_PASSWORD}@db/shop");
            for (String source : List.of(
                    "source.url: postgresql://app:${SHOP_PASSWORD}@db/shop",
                    "source.url: jdbc:postgresql://db/shop?password=${SHOP_PASSWORD}",
                    "source.url: postgresql://app@db/shop\nsource.password: ${SHOP_PASSWORD}")) {
                String yaml = source + "\nsink.type: console\n";
                assertThat(JobFile.parse(yaml, "j", fresh.environmentFor(yaml), connectors)
                                .secrets()
                                .values())
                        .contains(secret);
                assertThat(fresh.held(yaml)).containsExactly("SHOP_PASSWORD");
            }
        }
    }

    @Test
    void aSecretKeepsItsNameAndNoOtherGetsIt() {
        redactor.redact("earlier it was ${SHOP_PASSWORD}");
        assertThat(redactor.redact("try hunter22: postgresql://a:hunter22@x/shop and mysql://a:other33@y/shop"))
                .isEqualTo(
                        "try ${SHOP_PASSWORD_2}: postgresql://a:${SHOP_PASSWORD_2}@x/shop and mysql://a:${SHOP_PASSWORD_3}@y/shop");
        assertThat(redactor.redact("other33 again")).isEqualTo("${SHOP_PASSWORD_3} again");
    }

    @Test
    void aPasswordThatIsAlsoTheDatabasesNameGoesOnlyWhereItIsOne() {
        assertThat(redactor.redact("copy shop from postgresql://shop:shop@db/shop"))
                .isEqualTo("copy shop from postgresql://shop:${HIDDEN}@db/shop");
    }

    @Test
    void theEnvironmentsSecretsAreKnownWithoutAnnouncement() {
        Redactor knowing = new Redactor(
                Map.of("DW_TOKEN", "plainvalue1", "PWD", "/home/me", "SHOP_URL", "mysql://a:inner%2Bone@h/shop"));
        assertThat(knowing.redact("plainvalue1 inner+one /home/me")).isEqualTo("${DW_TOKEN} ${SHOP_PASSWORD} /home/me");
    }

    @Test
    void aVariablesPasswordThatIsAlsoItsUsersNameStaysAWord() {
        Redactor knowing =
                new Redactor(Map.of("SHOP_URL", "mysql://shop:shop@h/d", "PGUSER", "depot", "PGPASSWORD", "depot"));
        assertThat(knowing.redact("copy shop to depot")).isEqualTo("copy shop to depot");
    }

    @Test
    void tokensKeysAndWebhooksGiveThemselvesAway() {
        assertSoftly(softly -> Stream.of(
                        "sk-" + "ant-" + "x".repeat(30),
                        "AKIA" + "Q".repeat(16),
                        "ghp_" + "a".repeat(36),
                        "eyJhbGciOiJub25l.eyJzdWIiOiJ4In0.c2ln",
                        "0123456789abcdef".repeat(2),
                        "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7/cD0fG3iJ6lM9",
                        "https://hooks.slack.com/services/T0/B0/x",
                        "-----BEGIN PRIVATE KEY-----\nAAAA\nBBBB\n-----END PRIVATE KEY-----")
                .forEach(secret -> softly.assertThat(redactor.redact("use " + secret + " now"))
                        .matches("use \\$\\{\\w+} now")));
    }

    @Test
    void pastedRowsLoseTheirValues() {
        assertSoftly(softly -> """
                DETAIL:  Key (email)=(Zq (a) Zq) already exists.
                Detail: Schlüssel »(id)=(Zq)« existiert bereits.
                Failing row contains (1, Zq¶Zq, null).
                Duplicate entry 'Zq' Zq' for key 'PRIMARY'
                Incorrect integer value: 'Zq' for column 'n' at row 1
                invalid input syntax for type integer: "Zq"
                CONTEXT: COPY t, line 3, column a: "Zq"
                Value too long for column "A VARCHAR(1)": "'Zq' (2)"
                shop.coupons: column code of the row with id=Zq: the value Zq is too long: 14 characters
                the value Zq is too long
                insert into t (a, b) values (4711, 'Zq''s), Zq'),¶ (4711, 'Zq');
                COPY t (a, b) FROM stdin;¶4711\tZq¶\\.
                 id | name¶----+-----¶ 4711 | Zq¶(1 row)
                 name¶------¶ Zq¶(1 row)
                +----+¶| name |¶+----+¶| Zq |¶| Zq |¶+----+
                | id | name |¶|---|---|¶| 4711 | Zq |
                id\tname¶4711\tZq
                -[ RECORD 1 ]--¶id | 4711¶-[ RECORD 2 ]--¶name | Zq
                {"table": "t", "original_data": {"id": 4711, "name": "Zq"}}
                {"table": "t", "row": {¶  "id": 4711,¶  "name": "Zq"¶}}
                """.lines().forEach(pasted -> {
            String text = redactor.redact("why this?\n" + pasted.replace('¶', '\n') + "\nmend it");
            softly.assertThat(text)
                    .as(pasted)
                    .doesNotContain("Zq", "4711")
                    .startsWith("why this?")
                    .endsWith("mend it");
            softly.assertThat(redactor.redact(text)).isEqualTo(text);
        }));
    }

    @Test
    void aJobFileLosesItsSecretsAndCommentsAndNothingElse() {
        assertThat(redactor.redactJob("""
                # 🔑 the old one was Zq1
                source:
                  url: postgresql://app:Zq2x@db/shop # Zq3
                  password: &same >
                    Zq4
                  agents: {till: Zq5Zq5Zq5}
                  tables: [{name: a, where: "tag = '#1'"}]
                sink: {password: *same, statement: "INSERT INTO t VALUES (?, 'x')"}
                transforms: [{type: rename, columns: {password: pw}}]
                notify.to: https://example.test/Zq6
                """)).isEqualTo("""
                source:
                  url: "postgresql://app:${SHOP_PASSWORD}@db/shop"
                  password: &same "${SINK_PASSWORD}"
                  agents: {till: "${SOURCE_AGENTS_TILL}"}
                  tables: [{name: a, where: "tag = '#1'"}]
                sink: {password: *same, statement: "INSERT INTO t VALUES (?, 'x')"}
                transforms: [{type: rename, columns: {password: pw}}]
                notify.to: "${NOTIFY_TO}"
                """);
        assertThat(redactor.redactJob("source: [\n  password: Zq7 # Zq8\n")).doesNotContain("Zq");
    }

    @Test
    void repetitiveTextOverflowsNoStackAndHidesNoLaterSecret() {
        for (String unit : List.of(
                "a",
                " ",
                "://a:",
                "password=",
                "password is ",
                "?token=",
                "'",
                ")=(",
                "values (",
                "-",
                "${",
                "a@",
                "a:",
                "\n",
                "mysql ",
                "a/",
                "password:\n ",
                "-----BEGIN PRIVATE KEY-----",
                "the row with ",
                "password for ")) {
            String text = unit.repeat(30_000 / unit.length()) + "\n\npostgresql://a:Zq1x@h/d";
            assertThat(new Redactor(Map.of()).redact(text)).as(unit).doesNotContain("Zq1x");
        }
    }

    @Test
    void tooMuchIsRefused() {
        assertThatThrownBy(() -> redactor.redact("a".repeat(Redactor.MAX_LENGTH + 1)))
                .hasMessageContaining("shorten it");
        String many = IntStream.rangeClosed(0, Vault.MAX_SECRETS)
                .mapToObj(n -> "token=Zq" + n)
                .collect(Collectors.joining(" "));
        assertThatThrownBy(() -> redactor.redact(many))
                .hasMessageContaining("more than 500")
                .hasMessageNotContaining("Zq");
    }

    private static String letters(Random random, String alphabet, int count) {
        return random.ints(count, 0, alphabet.length())
                .mapToObj(at -> alphabet.substring(at, at + 1))
                .collect(Collectors.joining());
    }
}
