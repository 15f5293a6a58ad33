package dev.bulkhead.job.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.NamedConnector;
import dev.bulkhead.option.Mistake;
import java.util.List;

/** Short ways to read a job in a test. */
public final class Jobs {

    public static final String ENDS = "source.url: mysql://db1/shop\nsink.url: postgresql://db2/shop\n";

    private Jobs() {}

    static Job parse(String yaml) {
        return JobFile.parse(yaml, "shop", NamedConnector.ALL);
    }

    static List<String> mistakes(String yaml) {
        return mistakesOf(() -> parse(yaml));
    }

    public static List<String> mistakesOf(Runnable reading) {
        InvalidJobException refusal = catchThrowableOfType(InvalidJobException.class, reading::run);
        assertThat(refusal).as("the job is refused").isNotNull();
        return refusal.mistakes().stream().map(Mistake::toString).toList();
    }
}
