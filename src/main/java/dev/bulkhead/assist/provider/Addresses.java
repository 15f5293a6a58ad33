package dev.bulkhead.assist.provider;

import dev.bulkhead.option.ScalarType;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A server's URL, and the way there. No name is looked up. */
final class Addresses {
    private static final String BASE = "an http:// or https:// URL without a login or a query";
    private static final String PROXY = "an http:// URL such as http://proxy:3128, without a login";

    static final ScalarType<URI> BASE_URL = new ScalarType.Syntax<>(BASE, text -> url(text, "https?", BASE));
    private static final ScalarType<URI> PROXY_URL =
            new ScalarType.Syntax<>(PROXY, text -> url(text.contains("://") ? text : "http://" + text, "http", PROXY));

    private Addresses() {}

    static boolean isLoopback(URI url) {
        return url.getHost().matches("(?i)localhost|127(\\.[0-9]{1,3}){3}|\\[::1]");
    }

    static boolean isEncrypted(URI url) {
        return url.getScheme().equalsIgnoreCase("https");
    }

    /** That of {@code HTTPS_PROXY}, unless {@code NO_PROXY} names the host or a domain that holds it. */
    static Optional<InetSocketAddress> proxy(URI url, Variables variables) {
        String host = "." + url.getHost().toLowerCase(Locale.ROOT);
        String exceptions = either("NO_PROXY", ScalarType.Text.ANY, variables).orElse("");
        boolean isExcepted = Stream.of(exceptions.toLowerCase(Locale.ROOT).split("[,\\s]+"))
                .anyMatch(name -> name.equals("*") || host.endsWith("." + name.replaceFirst("^\\*?\\.", "")));
        if (isExcepted || isLoopback(url) || !isEncrypted(url)) {
            return Optional.empty();
        }
        return either("HTTPS_PROXY", PROXY_URL, variables)
                .map(proxy -> InetSocketAddress.createUnresolved(
                        proxy.getHost(), proxy.getPort() < 0 ? 80 : proxy.getPort()));
    }

    private static <T> Optional<T> either(String name, ScalarType<T> type, Variables variables) {
        return variables.find(name.toLowerCase(Locale.ROOT), type).or(() -> variables.find(name, type));
    }

    private static URI url(String text, String schemes, String expected) {
        if (text.length() > 2000) {
            throw new IllegalArgumentException("must have at most 2,000 characters");
        }
        try {
            URI url = new URI(text.replaceFirst("/+$", ""));
            if (url.getHost() != null
                    && String.valueOf(url.getScheme()).matches("(?i)" + schemes)
                    && url.getPort() <= 0xFFFF
                    && url.getRawUserInfo() == null
                    && url.getRawQuery() == null
                    && url.getRawFragment() == null) {
                return url;
            }
        } catch (URISyntaxException quotesTheText) {
            // The same answer as for a URL of another kind.
        }
        throw new IllegalArgumentException("must be " + expected);
    }
}
