package dev.bulkhead.engine.cluster;

/**
 * Why a worker ends the term.
 *
 * @param explanation for {@link Reason#GIVEN_UP}
 */
public record Closing(Reason reason, String explanation) {
    public static final Closing ADJOURNED = new Closing(Reason.ADJOURNED, "");

    static final Mail<Closing> MAIL = new Mail<>(
            "closing",
            (closing, json) -> {
                json.writeStringField("reason", closing.reason().name());
                json.writeStringField("explanation", closing.explanation());
            },
            json -> new Closing(
                    Reason.valueOf(json.get("reason").text()),
                    json.get("explanation").text()));

    public enum Reason {
        /** Another term follows, unless the leader says that the job has ended. */
        ADJOURNED,
        /** The same, because that worker was told to end. */
        LEFT,
        FAILED_FAST,
        GIVEN_UP
    }
}
