package dev.bulkhead.assist.draft;

import dev.bulkhead.engine.errand.Prediction;
import dev.bulkhead.option.Mistake;
import java.util.List;
import java.util.Optional;

/** What came of a request. Its texts hold no secret. They are a model's words: to be shown, and never obeyed. */
public sealed interface Outcome {

    /**
     * A job file that has passed validation.
     *
     * @param remark what the model said beside it; may be empty
     * @param unset the variables that it needs, and that the environment lacks. Some may be held in memory
     * @param warnings what a run would destroy or meet
     * @param cautious whether the user has to read those warnings before anything connects with it
     * @param source where it reads, for people
     * @param sink where it writes, for people
     * @param prediction what {@code check} says, if the user agreed to connect
     */
    record Valid(
            String yaml,
            String remark,
            List<String> unset,
            List<String> warnings,
            boolean cautious,
            String source,
            String sink,
            Optional<Prediction> prediction)
            implements Outcome {

        Valid predicted(Prediction found) {
            return new Valid(yaml, remark, unset, warnings, cautious, source, sink, Optional.of(found));
        }
    }

    /** A job file that still has mistakes after all corrections. */
    record Invalid(String yaml, String remark, List<Mistake> mistakes) implements Outcome {}

    /** An answer without a job file, which mostly asks for something. */
    record Question(String text) implements Outcome {}
}
