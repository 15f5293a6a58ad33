package dev.bulkhead.job;

import java.net.URI;
import java.net.URISyntaxException;

/** The URLs to which a job sends something. */
final class WebAddress {
    private WebAddress() {}

    static boolean isMeant(String text) {
        return text.startsWith("http:") || text.startsWith("https:");
    }

    static boolean isValid(String text) {
        try {
            return isMeant(text) && new URI(text).getHost() != null;
        } catch (URISyntaxException malformed) {
            return false;
        }
    }
}
