package dev.bulkhead.job;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Origin;
import java.util.List;

/** A job's description is wrong. Nothing has been touched, and the texts hold no secret. */
public final class InvalidJobException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final transient List<Mistake> mistakes;

    public InvalidJobException(List<Mistake> mistakes) {
        super(mistakes.stream().map(Mistake::toString).collect(joining("\n")));
        this.mistakes = List.copyOf(mistakes);
    }

    public InvalidJobException(Origin origin, String message) {
        this(List.of(new Mistake(origin, message)));
    }

    public List<Mistake> mistakes() {
        return mistakes;
    }
}
