package dev.bulkhead.assist.privacy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.assist.provider.ModelException;
import dev.bulkhead.assist.provider.Prompt;
import dev.bulkhead.job.Secrets;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GateTest {
    private final Redactor redactor = new Redactor(Map.of("DW_TOKEN", "Zq-from-env"));

    @Test
    void whatIsShownIsWhatIsSentAndNeitherHoldsASecret() throws ModelException {
        redactor.redact("the password is Zq-typed");
        redactor.know(new Secrets(List.of("Zq-of-job")));
        Prompt prompt = Prompt.of(
                "Write postgresql://user:password@host/database. Zq-from-env",
                "Zq-typed Zq-of-job mysql://a:Zq-new@h/d\nKey (id)=(Zq) already exists.");
        List<Prompt> sent = new ArrayList<>();
        List<String> shown = new ArrayList<>();

        Gate.sending(passed -> "" + sent.add(passed), redactor).answer(prompt);
        assertThatThrownBy(() -> Gate.showing(shown::add, redactor).answer(prompt))
                .isInstanceOf(Gate.Shown.class);

        String system = "Write postgresql://user:password@host/database. ${DW_TOKEN}";
        String question = "${PASSWORD} *** mysql://a:***@h/d\nKey (id)=(<value>) already exists.";
        assertThat(sent).containsExactly(Prompt.of(system, question));
        assertThat(shown).containsExactly("--- system ---\n" + system + "\n--- user ---\n" + question);
    }

    @Test
    void aTablesNameCannotDeclareAWordSecret() {
        redactor.conceal("x://a:orders@h");
        assertThat(redactor.conceal("copy orders")).isEqualTo("copy orders");
    }

    @Test
    void ofAFailureOnlyTheListedFactsAreTold() {
        TableFailure failure = new TableFailure(
                new TablePath("shop", "a\nb"),
                Phase.TRANSFORM,
                "postgres",
                "Zq and more",
                "Zq",
                Instant.EPOCH,
                "23505",
                "Zq",
                false);
        assertThat(FailureFacts.of(failure, List.of("id"))).isEqualTo("""
                table: "shop.a\\nb"
                phase: transform
                connector: postgres
                SQLSTATE: 23505
                columns: "id"
                target partly written: false""");
    }
}
