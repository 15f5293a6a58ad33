package dev.bulkhead.soak;

/** A server that can be killed, and started again on what it had. */
interface Crashable {
    void crash();

    /** Returns once it answers. */
    void restart();
}
