package dev.bulkhead.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class ErrorChainTest {

    @Test
    void findsTheOutermostOfAType() {
        IOException inner = new IOException("inner");
        IOException outer = new IOException("outer", inner);
        Exception error = new IllegalStateException(outer);

        assertThat(ErrorChain.find(error, IOException.class)).containsSame(outer);
        assertThat(ErrorChain.find(error, SQLException.class)).isEmpty();
        assertThat(ErrorChain.root(error)).isSameAs(inner);
    }

    @Test
    void endsWhereCausesFormACircle() {
        Exception first = new IOException("first");
        Exception second = new IllegalStateException("second", first);
        first.initCause(second);

        assertThat(ErrorChain.of(first)).startsWith(first, second).hasSize(20);
    }
}
