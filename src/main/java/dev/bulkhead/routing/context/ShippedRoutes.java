package dev.bulkhead.routing.context;

/** The files under {@code routes/}, in the order in which they are loaded. */
public enum ShippedRoutes {
    TABLE("table"),
    CHECKPOINT("checkpoint"),
    JOB("job"),
    STREAM("stream"),
    REPAIR("repair"),
    WATCH("watch"),
    LETTERS("letters"),
    LETTER_TOPIC("letter-topic"),
    EVENT_TOPIC("event-topic"),
    NOTIFY("notify");

    private final String file;

    ShippedRoutes(String file) {
        this.file = file;
    }

    /** As Camel's resource loader takes it. */
    public String location() {
        return "classpath:dev/bulkhead/routes/" + file + ".yaml";
    }
}
