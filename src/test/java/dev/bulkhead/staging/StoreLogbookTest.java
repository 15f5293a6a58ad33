package dev.bulkhead.staging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.storage.Store;
import dev.bulkhead.storage.StoreOptions;
import dev.bulkhead.testing.S3Server;
import dev.bulkhead.testing.TcpProxy;
import dev.bulkhead.testing.Unchecked;
import java.io.IOException;
import java.net.URI;
import org.junit.jupiter.api.Test;

/** The connection breaks while a page is on its way to a bucket. */
class StoreLogbookTest {
    private static final byte[] OWN = "own".getBytes(UTF_8);

    private final S3Server server = S3Server.shared();
    private final String location = server.newLocation();

    private boolean createIsCutOffAfter(Runnable event) throws Exception {
        try (TcpProxy proxy = TcpProxy.replacingOnce(server.port(), "PUT /", event);
                Store store = Store.open(
                        location,
                        server.options().with(StoreOptions.ENDPOINT, URI.create("http://127.0.0.1:" + proxy.port())))) {
            return new Pages(new StoreLogbook(store, "job")).create("page", OWN);
        }
    }

    private void arrive(byte[] page) {
        try (Store store = server.store(location)) {
            assertThat(Unchecked.get(() -> new StoreLogbook(store, "job").create("page", page)))
                    .isTrue();
        }
    }

    @Test
    void anotherWorkersPageMakesItALostRace() throws Exception {
        assertThat(createIsCutOffAfter(() -> arrive("rival".getBytes(UTF_8)))).isFalse();
    }

    @Test
    void itsOwnPageCounts() throws Exception {
        assertThat(createIsCutOffAfter(() -> arrive(OWN))).isTrue();
    }

    @Test
    void withoutAPageTheOutcomeIsUnknown() {
        assertThatThrownBy(() -> createIsCutOffAfter(() -> {})).isInstanceOf(IOException.class);
    }
}
