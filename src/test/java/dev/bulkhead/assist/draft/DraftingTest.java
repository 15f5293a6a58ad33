package dev.bulkhead.assist.draft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.assist.privacy.Gate;
import dev.bulkhead.assist.privacy.Redactor;
import dev.bulkhead.assist.provider.ModelException;
import dev.bulkhead.assist.provider.Prompt;
import dev.bulkhead.engine.event.JobListener;
import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.job.read.JobFile;
import dev.bulkhead.job.read.OptionCatalog;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DraftingTest {

    private static final String FILE = "source.url: ${SOURCE_URL}\nsink.url: ${SINK_URL}\n";

    private final Deque<String> answers = new ArrayDeque<>();
    private final List<Prompt> prompts = new ArrayList<>();

    @Test
    void findsTheFileInAnyWrapping() {
        String fenced = Reply.fenced(FILE);
        for (String answer : List.of(
                FILE,
                fenced.replace("yaml", ""),
                fenced.replace("\n", "\r\n"),
                "1. The file:\n" + fenced.indent(3),
                "<think>" + Reply.fenced("source: 1\nsink: 2") + "</think>" + FILE,
                Reply.fenced("source: 1\nsink: 2") + "\nOr rather:\n" + fenced,
                "```sh\nexport A=1\n```\n" + fenced + "\nTo mirror, add\n"
                        + Reply.fenced("sink.data_save_mode: DROP_DATA"))) {
            assertThat(Reply.of(answer).yaml()).as(answer).contains(FILE);
        }
        assertThat(Reply.of("Tell me two things.\nsource: which host?\nsink: which?")
                        .yaml())
                .isEmpty();
    }

    @Test
    void anyFileComesBackFromItsFence() {
        Random random = new Random(13);
        List<String> pieces = List.of("`", "```", "\n", " ", "yaml", "sink:", "#", "é", "</think>", "<think>");
        for (int round = 0; round < 2000; round++) {
            StringBuilder noise = new StringBuilder();
            random.ints(random.nextInt(20), 0, pieces.size()).forEach(at -> noise.append(pieces.get(at)));
            String file = FILE + noise + "\n";
            assertThat(Reply.of(Reply.fenced(file)).yaml()).contains(file);
            assertThat(Reply.of(noise.toString()).remark().length()).isLessThanOrEqualTo(noise.length());
        }
    }

    @Test
    void theRulesStaySmallAndEveryKeyCanBeReached() {
        OptionCatalog catalog = OptionCatalog.of(Connectors.load());
        Rulebook rules = new Rulebook(catalog);

        assertThat(rules.touching("copy shop"))
                .hasSizeLessThan(16_000)
                .contains("sink type iceberg", "notify.to")
                .doesNotContain("post_sync_action");
        assertThat(rules.touching("load the CSV files")).contains("source.post_sync_action (");
        for (OptionCatalog.Plugin plugin : catalog.plugins()) {
            plugin.own()
                    .options()
                    .forEach(option -> assertThat(rules.touching("type: " + plugin.name() + "\n" + option.key()))
                            .contains("\n" + option.key() + " ("));
        }
    }

    @Test
    void ofThousandsOfTablesThoseThatWereMentionedAreTold() {
        List<TablePath> tables = new ArrayList<>(IntStream.range(0, 20_000)
                .mapToObj(at -> new TablePath("shop", "t" + at))
                .toList());
        tables.add(new TablePath("shop", "zebra_INVOICES"));

        assertThat(Names.lines(Names.ranked(tables, "copy the Invoices of shop"), List.of()))
                .startsWith("\"shop.zebra_INVOICES\"\n")
                .contains("more tables")
                .hasSizeLessThan(Names.MAX_CHARACTERS + 100);
    }

    @Test
    void anUnsetVariableIsNoMistakeAndHidesNone() {
        String yaml =
                "source.url: postgresql://app@${HOST}:${PORT}/shop\nsink.url: ${SINK_URL}\nparallelism: ${WORKERS}\nsink.table: x_${table_name}\n";
        StandIns unset = new StandIns(Entries.of(yaml), Map.of());

        assertThat(unset.names()).containsExactly("HOST", "PORT", "SINK_URL", "WORKERS");
        assertThat(unset.parse(scope -> JobFile.parse(yaml, "job", scope, Connectors.load()))
                        .parallelism())
                .isPresent();
        assertThatThrownBy(
                        () -> unset.parse(scope -> JobFile.parse(yaml + "mode: soon", "job", scope, Connectors.load())))
                .hasMessageStartingWith("line 5");
    }

    @Test
    void aRestoredConversationHasItsDraftAndItsAddresses() throws ModelException {
        String file = "source.url: postgresql://app@db1.invalid/shop\nsink.url: postgresql://app@db2.invalid/dw\n";
        answers.addAll(List.of("source.url: 1\nsink: 2", file, "Which mode?", file + "parallelism: 3\n"));
        Drafting first = drafting();
        assertThatThrownBy(() -> first.job("shop")).isInstanceOf(InvalidJobException.class);
        first.facts(List.of("the warehouse is postgresql://app@db2.invalid/dw"));
        first.say("copy postgresql://app@db1.invalid/shop to the warehouse");
        assertThat(first.say("change it")).isEqualTo(new Outcome.Question("Which mode?"));

        Drafting second = drafting();
        second.facts(List.of("the warehouse is postgresql://app@db2.invalid/dw"));
        second.restore(first.turns());

        assertThat(second.draft()).isEqualTo(first.draft()).containsInstanceOf(Outcome.Valid.class);
        second.say("three workers");
        assertThat(second.job("shop").parallelism()).hasValue(3);
        assertThat(prompts.get(3).turns()).hasSize(5);
        assertThat(prompts.get(3).system()).contains("- the warehouse is");
    }

    private Drafting drafting() {
        Redactor redactor = new Redactor(Map.of());
        return new Drafting(
                Gate.sending(
                        prompt -> {
                            prompts.add(prompt);
                            return answers.remove();
                        },
                        redactor),
                redactor,
                Connectors.load(),
                new Consent(Consent.Granted.NOTHING, question -> false),
                new Unconnected());
    }

    /** Without consent there is nothing to hear. */
    private static final class Unconnected implements JobListener {
        @Override
        public void started(int tables, int workers) {}

        @Override
        public void tableFailed(TableFailure failure) {}

        @Override
        public void tableDone(TablePath table, long rows) {}

        @Override
        public void warn(String message) {
            throw new AssertionError(message);
        }

        @Override
        public void warn(TablePath table, String message) {
            throw new AssertionError(message);
        }
    }
}
