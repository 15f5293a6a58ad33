package dev.bulkhead.soak;

import java.io.IOException;

/** One table's fault, from the storm in which it is laid until the end of the next. */
interface Siege {
    Fault fault();

    default String table() {
        return fault().subject();
    }

    /** Called about once a second until the table is in quarantine. */
    void stir();

    /** Called once the table is in quarantine. Returns whether the fault is complete. */
    default boolean press() throws IOException {
        return true;
    }

    void lift();
}
