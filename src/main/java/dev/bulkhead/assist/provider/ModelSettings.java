package dev.bulkhead.assist.provider;

import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;

/**
 * Which model is asked, where and how.
 *
 * @param url without a slash at its end
 * @param region empty but for Bedrock
 * @param timeout of one request, to the last byte of its answer
 */
record ModelSettings(
        Provider provider,
        String model,
        URI url,
        String region,
        Login login,
        Duration timeout,
        Optional<Integer> maxTokens,
        Optional<InetSocketAddress> proxy) {

    /** For messages. A compatible server is not its format's vendor, so it goes by its address. */
    String server() {
        return url.getRawAuthority();
    }

    String name() {
        return model + " at " + server();
    }
}
