package dev.bulkhead.engine.stream.feed;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.stream.table.Roster;
import dev.bulkhead.engine.stream.table.Setup;
import dev.bulkhead.plugin.Edit;
import java.util.function.Consumer;

/** What one try gets its tables and their changes from: the source itself, or the leader of its cluster. */
public interface Feed {
    /** Makes it, once the try has its tables' surroundings. {@code onFailure} ends the try. */
    interface Maker {
        Feed make(Outset outset, Setup setup, Roster roster, Dealer dealer, Consumer<Throwable> onFailure);
    }

    Surveys surveys();

    Heirs heirs();

    Tracker tracker();

    /** What the try's first checkpoint has to record besides. */
    Edit opening();

    /** Readies the sink, after that checkpoint. */
    void begin() throws Exception;

    /** Gives the dealer its changes on this thread, until the try closes. */
    void read() throws Exception;

    /** Called a few times a second, and may wait for a server. */
    default void tend() throws Fault.Shared {}

    default void close() {}
}
