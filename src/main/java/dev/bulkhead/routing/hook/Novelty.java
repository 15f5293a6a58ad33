package dev.bulkhead.routing.hook;

import dev.bulkhead.model.Digest;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Tells a warning that is new from one that is repeated, as the engine's may be every few seconds. */
final class Novelty {

    private static final int REMEMBERED = 100_000;

    private final Set<String> seen = ConcurrentHashMap.newKeySet();

    boolean isNews(String warning) {
        if (seen.size() >= REMEMBERED) {
            seen.clear();
        }
        return seen.add(Digest.of(warning));
    }
}
