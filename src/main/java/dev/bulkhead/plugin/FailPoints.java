package dev.bulkhead.plugin;

/** The places before and after each durable step, where a test may crash or freeze a run. Every sink reports them. */
public interface FailPoints {
    FailPoints NONE = point -> {};

    void reach(Point point);

    record Point(Step step, boolean after) {}

    /** A step's work. */
    interface Work<E extends Exception> {
        void run() throws E;
    }

    default <E extends Exception> void around(Step step, Work<E> work) throws E {
        reach(new Point(step, false));
        work.run();
        reach(new Point(step, true));
    }
}
