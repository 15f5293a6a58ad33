package dev.bulkhead.job;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Optional;

/** The URLs to which a job sends something. */
public final class WebAddress {
    private WebAddress() {}

    static boolean isMeant(String text) {
        return text.startsWith("http:") || text.startsWith("https:");
    }

    public static boolean isValid(String text) {
        try {
            return isMeant(text) && new URI(text).getHost() != null;
        } catch (URISyntaxException malformed) {
            return false;
        }
    }

    /** The {@code Authorization} header for a login in front of the host. */
    public static Optional<String> login(URI url) {
        return Optional.ofNullable(url.getUserInfo())
                .map(login -> "Basic " + Base64.getEncoder().encodeToString(login.getBytes(StandardCharsets.UTF_8)));
    }
}
