package dev.bulkhead.connector.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.engine.errand.Prediction;
import dev.bulkhead.testing.TestJob;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresStructureTest extends PostgresCase {

    private static final String COLUMNS = """
            SELECT attrelid::regclass::text, attname, format_type(atttypid, atttypmod), attnotnull, attidentity, attgenerated,
                   (SELECT collname FROM pg_collation WHERE oid = attcollation), pg_get_expr(adbin, adrelid)
            FROM pg_attribute JOIN pg_class c ON c.oid = attrelid LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
            WHERE relkind = 'r' AND c.oid >= 16384 AND relname <> '_bulkhead_journal'
            AND attnum > 0 AND NOT attisdropped ORDER BY 1, attnum""";
    private static final String CONSTRAINTS =
            "SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint WHERE oid >= 16384 AND conname !~ '^_bulkhead_journal' ORDER BY 1";
    private static final String INDEXES =
            "SELECT indexdef FROM pg_indexes WHERE schemaname !~ '^(pg_|_bulkhead)' ORDER BY 1";

    private void createShop() {
        source.execute("""
                CREATE SCHEMA "Back Office";
                CREATE TYPE "Back Office".size AS ENUM ('s', 'it''s m', 'l');
                CREATE DOMAIN price AS numeric(8,2) DEFAULT 1 CHECK (VALUE >= 0);
                CREATE TYPE parcel AS (fit "Back Office".size, cost price);
                CREATE TYPE span AS RANGE (subtype = float8);
                CREATE COLLATION blind (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
                CREATE SEQUENCE ticket START 500 INCREMENT 5;
                CREATE TABLE "Back Office".maker (id serial PRIMARY KEY, name text COLLATE blind NOT NULL UNIQUE,
                    since timestamptz DEFAULT now(), ticket bigint DEFAULT nextval('ticket'));
                CREATE TABLE item (id bigint GENERATED ALWAYS AS IDENTITY (START 10), maker int, code text COLLATE "C" DEFAULT 'it''s',
                    fits "Back Office".size[], cost price, box parcel, weight span, during int4range,
                    twice numeric GENERATED ALWAYS AS (cost * 2) STORED, PRIMARY KEY (id) DEFERRABLE,
                    CONSTRAINT cheap CHECK (cost < 1000), EXCLUDE USING gist (during WITH &&),
                    FOREIGN KEY (maker) REFERENCES "Back Office".maker ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED);
                CREATE INDEX by_code ON item (lower(code) DESC) INCLUDE (maker) WHERE cost > 1;
                CREATE INDEX by_fits ON item USING gin (fits);
                INSERT INTO "Back Office".maker (name) SELECT 'maker ' || g FROM generate_series(1, 2000) g;
                INSERT INTO item (maker, fits, cost, box, weight, during)
                    SELECT g, '{s,l}', 2.5, ('it''s m', 3)::parcel, '[1.5,2)', int4range(g, g + 1) FROM generate_series(1, 2000) g;
                DELETE FROM item WHERE id > 2000""");
    }

    private void assertShopArrived() {
        assertMirrored();
        assertSame(COLUMNS);
        assertSame(CONSTRAINTS);
        assertSame(INDEXES);
        assertSame("SELECT schemaname, sequencename, increment_by, last_value FROM pg_sequences ORDER BY 1, 2");
        assertThat(sink.rows("SELECT reltuples, reloptions FROM pg_class WHERE relname = 'maker'"))
                .containsExactly("2000|NULL");
    }

    @ParameterizedTest
    @ValueSource(strings = {"32MB", "32kB"})
    void anOrdinaryOwnerGetsTheSameStructure(String chunkSize) {
        createShop();
        TestJob job = TestJob.between(source, ownerOf(sink)).set("source.chunk_size", chunkSize);
        job.succeed();
        assertShopArrived();
        assertThat(job.warnings()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"RECREATE_SCHEMA, APPEND_DATA", "IGNORE, DROP_DATA", "IGNORE, APPEND_DATA"})
    void aSecondRunLeavesTheSameStructure(String modes) {
        createShop();
        TestJob job = TestJob.between(source, ownerOf(sink)).set("source.chunk_size", "64kB");
        job.succeed();
        source.execute(
                "UPDATE item SET cost = 7; INSERT INTO \"Back Office\".maker (name) VALUES ('new'); DELETE FROM \"Back Office\".maker WHERE id = 2000 AND "
                        + !modes.equals("IGNORE, APPEND_DATA"));
        job.set("sink.schema_save_mode", modes.substring(0, modes.indexOf(',')))
                .set("sink.data_save_mode", modes.substring(modes.indexOf(' ')))
                .succeed();
        assertMirrored();
        assertSame(COLUMNS);
        assertSame(CONSTRAINTS);
        assertSame(INDEXES);
        assertThat(sink.value("INSERT INTO \"Back Office\".maker (name) VALUES ('next') RETURNING id"))
                .isEqualTo("2002");
    }

    @Test
    void whatNeedsAMissingFunctionIsLeftOutAndNamed() {
        source.execute("""
                CREATE FUNCTION twice(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT $1 * 2';
                CREATE TABLE t (id int PRIMARY KEY, a int DEFAULT twice(2) CONSTRAINT even CHECK (twice(a) > 0),
                    b int GENERATED ALWAYS AS (twice(id)) STORED, c int DEFAULT 7);
                CREATE INDEX doubled ON t (twice(a));
                INSERT INTO t (id) VALUES (21)""");
        TestJob job = job();
        job.succeed();
        assertMirrored();
        assertThat(String.join("\n", job.warnings()))
                .contains("default of column a", "check even", "index doubled", "formula of column b");
        assertThat(sink.value("INSERT INTO t (id) VALUES (1) RETURNING c")).isEqualTo("7");
    }

    @Test
    void partitionsAreOneTableAndHeirsAreTheirOwn() {
        source.execute("""
                CREATE TABLE log (day int, note text) PARTITION BY RANGE (day);
                CREATE TABLE log_a PARTITION OF log FOR VALUES FROM (0) TO (3000);
                CREATE TABLE log_b PARTITION OF log DEFAULT;
                INSERT INTO log SELECT g, md5(g::text) FROM generate_series(1, 5000) g;
                CREATE TABLE animal (id int); CREATE TABLE cat (lives int) INHERITS (animal); CREATE TABLE nothing ();
                INSERT INTO animal VALUES (1); INSERT INTO cat VALUES (2, 9); INSERT INTO nothing DEFAULT VALUES""");
        job().set("source.chunk_size", "32kB").succeed();
        assertMirrored();
    }

    @Test
    void anIndexNeverTakesATablesName() {
        source.execute("""
                CREATE SCHEMA a; CREATE SCHEMA b;
                CREATE TABLE a.one (id int PRIMARY KEY); CREATE INDEX lookup ON a.one (id);
                CREATE TABLE b.two (id int); CREATE INDEX lookup ON b.two (id); CREATE TABLE b.one_pkey (id int)""");
        job().set("sink.schema", "public").succeed();
        assertThat(tables(sink)).containsExactly("one", "one_pkey", "two");
        assertThat(sink.rows("SELECT tablename FROM pg_indexes WHERE schemaname = 'public'"))
                .containsExactlyInAnyOrder("one", "one", "two");
    }

    @Test
    void extensionTypesPassWhereverTheExtensionLies() {
        source.execute("""
                CREATE EXTENSION postgis; CREATE EXTENSION hstore;
                CREATE TABLE place (id int PRIMARY KEY, spot geometry(Point, 4326), tags hstore);
                CREATE INDEX near ON place USING gist (spot);
                INSERT INTO place VALUES (1, 'SRID=4326;POINT(13.4 52.5)', 'a=>1')""");
        sink.execute("CREATE SCHEMA addons; CREATE EXTENSION postgis SCHEMA addons");
        job().succeed();
        assertThat(sink.value("SELECT addons.st_asewkt(spot), tags -> 'a' FROM place"))
                .isEqualTo("SRID=4326;POINT(13.4 52.5)|1");
        assertThat(sink.value("SELECT count(*) FROM pg_indexes WHERE indexname = 'near'"))
                .isEqualTo("1");
    }

    @Test
    void anExtensionThatMayNotBeCreatedFailsOnlyItsTables() {
        source.execute("CREATE EXTENSION postgis; CREATE TABLE place (spot geometry); CREATE TABLE plain (id int)");
        assertThat(TestJob.between(source, ownerOf(sink)).failures())
                .containsOnlyKeys("place")
                .extractingByKey("place")
                .satisfies(failure -> assertThat(failure.hint()).contains("CREATE EXTENSION \"postgis\""));
    }

    @Test
    void checkListsWhatWillNotArrive() {
        fill(source, 1, "t");
        source.execute("""
                CREATE VIEW report AS TABLE t; GRANT SELECT ON t TO public; CREATE SEQUENCE loose;
                CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END';
                CREATE TRIGGER stamped BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION stamp()""");
        Prediction prediction = job().check();
        assertThat(prediction.failures()).isEmpty();
        assertThat(prediction.leftBehind())
                .containsExactlyInAnyOrder(
                        "view public.report",
                        "routine public.stamp()",
                        "trigger stamped on public.t",
                        "grants on public.t",
                        "sequence public.loose");
        assertThat(tables(sink)).isEmpty();
    }
}
