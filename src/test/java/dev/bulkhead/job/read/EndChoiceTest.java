package dev.bulkhead.job.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.EndSpec;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.NamedConnector;
import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.plugin.Address;
import dev.bulkhead.plugin.Connector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EndChoiceTest {

    private static final String SOURCE = "source.url: mysql://db1/shop\n";
    private static final Option<String> LIFT = Option.text("lift", "Another connector has this key as a flag.");

    /** A sink that only its name chooses. */
    private record Outlet(@Override String name, @Override boolean hasUrl, Optional<Setting> setting)
            implements Connector {
        @Override
        public boolean isSource() {
            return false;
        }

        @Override
        public boolean fits(String url) {
            return true;
        }

        @Override
        public OptionRules sinkOptions() {
            return OptionRules.of(LIFT);
        }

        @Override
        public Connector forJob(Setting given) {
            if (given.options().find(LIFT).equals(Optional.of("piano"))) {
                throw new IllegalArgumentException("that is too heavy");
            }
            return new Outlet(name, hasUrl, Optional.of(given));
        }

        @Override
        public Diagnosis diagnose(Exception error) {
            throw new UnsupportedOperationException();
        }
    }

    private final Connectors connectors = new Connectors(Stream.concat(
                    NamedConnector.ALL.all().stream(),
                    Stream.of(
                            new Outlet("screen", false, Optional.empty()), new Outlet("relay", true, Optional.empty())))
            .toList());

    @Test
    void anEndWithoutAUrlIsChosenByItsTypeInAnyCase() {
        EndSpec sink = parse(SOURCE + "sink: {type: SCREEN, lift: box}").sink().end();

        assertThat(sink.address()).isEqualTo(Address.NONE);
        assertThat(sink.options().get(LIFT)).isEqualTo("box");
        assertThat(setting(sink).job()).isEqualTo("shop");
        assertThat(setting(sink).database()).isEmpty();
    }

    @Test
    void aConnectorThatServesNoUrlLearnsWhichOneDoes() {
        Job job = parse(SOURCE + "sink: {type: relay, url: 'postgres://h/d'}\ndead_letters.table: letters");

        assertThat(setting(job.sink().end()).database().map(Connector::name)).hasValue("postgres");
        assertThat(job.deadLetters().table().orElseThrow().connector().name()).isEqualTo("postgres");
    }

    @Test
    void itLearnsThatOfADatasourceToo(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("logins.yaml");
        Job job = parse(SOURCE + "sink: {type: relay, datasource: to}\ndatasources.path: " + file);
        Files.writeString(file, "to: postgres://h/d");

        assertThat(job.sink().end().connector().name()).isEqualTo("relay");
        assertThat(setting(job.sink().end()).database().map(Connector::name)).hasValue("postgres");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            sink: {type: postgres, url: "mysql://h/d"} => sink.type is postgres, but sink.url is a jdbc:mysql: URL
            sink: {type: postgres} => sink.url is required
            sink: {type: relay, url: "jdbc:db2://h/d"} => no driver serves
            sink: {type: scren, lift: box} => no sink scren; it is one of h2, mysql, postgres, relay, screen
            sink: {type: screen, url: "mysql://h/d"} => sink.url is for a database, but this sink is screen
            sink: {type: screen, password: x} => sink.password is for a database
            sink: {type: screen, lift: piano} => line 2: sink: that is too heavy
            sink: {type: [screen]} => not a list
            <<: {sink.type: screen, dead_letters.table: x} => set dead_letters.url
            """)
    void oneFaultIsOneMistake(String sink, String expected) {
        assertThat(Jobs.mistakesOf(() -> parse(SOURCE + sink)))
                .singleElement()
                .asString()
                .contains(expected);
    }

    @Test
    void aSinkIsNoSource() {
        assertThat(Jobs.mistakesOf(() -> parse("source.type: screen\nsink.type: screen")))
                .containsExactly("line 1: source.type: there is no source screen; it is one of h2, mysql, postgres");
    }

    @Test
    void aSuppliedSinkReplacesThatOfTheFileWhoseSecretsAreNotNeeded() {
        Connectors supplied = connectors.withSink(new Outlet("mine", false, Optional.empty()));

        for (String sink : new String[] {"", "sink: {url: 'postgres://h/d', password: '${ABSENT}', table: t}"}) {
            assertThat(JobFile.parse(SOURCE + sink, "shop", supplied)
                            .sink()
                            .end()
                            .connector()
                            .name())
                    .isEqualTo("mine");
        }
    }

    @Test
    void aJobCanDoWithoutItsSource() {
        for (String source : new String[] {"", "source: {url: '${ABSENT}', tiny: true}\nmode: streaming"}) {
            Job job = JobFile.parse("sink.url: postgres://h/d\n" + source, "shop", connectors.withoutSource());

            assertThat(job.source().end().address()).isEqualTo(Address.NONE);
            assertThat(job.sink().end().connector().name()).isEqualTo("postgres");
        }
    }

    private Job parse(String yaml) {
        return JobFile.parse(yaml, "shop", connectors);
    }

    private static Connector.Setting setting(EndSpec end) {
        return ((Outlet) end.connector()).setting().orElseThrow();
    }
}
