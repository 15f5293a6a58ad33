package dev.bulkhead.connector.postgres.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.connector.postgres.PostgresCase;
import dev.bulkhead.testing.TestJob;
import org.junit.jupiter.api.Test;

/** A second run meets the types, sequences and keys that the first one created. */
class PostgresRecreateTest extends PostgresCase {
    private final TestJob job = job().set("sink.schema_save_mode", "RECREATE_SCHEMA");

    @Test
    void aSequenceThatAnotherTableDrawsOnOutlivesItsOwner() {
        source.execute("""
                CREATE TABLE event (id serial PRIMARY KEY); CREATE TABLE alarm () INHERITS (event);
                INSERT INTO event DEFAULT VALUES; INSERT INTO alarm DEFAULT VALUES""");
        job.succeed();

        job.succeed();

        assertMirrored();
        assertSame("SELECT pg_get_serial_sequence('event', 'id')");
        assertSame("INSERT INTO alarm DEFAULT VALUES RETURNING id");
    }

    @Test
    void anEnumGainsTheSourcesNewLabelsInTheirPlaces() {
        source.execute("CREATE TYPE size AS ENUM ('s', 'l'); CREATE TABLE shirt (id int PRIMARY KEY, fit size)");
        job.succeed();
        source.execute("ALTER TYPE size ADD VALUE 'm' AFTER 's'; ALTER TYPE size ADD VALUE 'x''l'");
        source.execute("INSERT INTO shirt VALUES (1, 'm')");

        job.succeed();

        assertMirrored();
        assertSame("SELECT enum_range(NULL::size)");
    }

    @Test
    void aNarrowerDomainOfTheSameNameRoundsNothing() {
        source.execute("""
                CREATE DOMAIN price AS numeric(9,4); CREATE TABLE item (id int PRIMARY KEY, cost price);
                INSERT INTO item VALUES (7, 1.2345)""");
        sink.execute("CREATE DOMAIN price AS numeric(9,2)");

        assertThat(job.failures())
                .hasEntrySatisfying(
                        "item", failure -> assertThat(failure.message()).contains("column cost", "id=7", "rounded"));
        assertThat(job.warnings()).anyMatch(warning -> warning.contains("type public.price"));
    }

    @Test
    void aChosenTypeThatMayNormaliseValuesIsWarnedOf() {
        source.execute("CREATE TABLE lap (took interval); INSERT INTO lap VALUES ('1.5 s')");

        job.set("sink.types", "{interval: interval(0)}").succeed();

        assertThat(job.warnings()).anyMatch(warning -> warning.contains("Column took goes from interval"));
    }

    @Test
    void aForeignKeyClearsOnlyTheColumnsThatItNames() {
        source.execute("""
                CREATE TABLE author (site int, id int, PRIMARY KEY (site, id));
                CREATE TABLE post (site int, "By" int, FOREIGN KEY (site, "By") REFERENCES author ON DELETE SET NULL ("By"))""");
        job.succeed();

        job.succeed();

        assertSame("SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE contype = 'f'");
    }
}
