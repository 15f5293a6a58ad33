package dev.bulkhead.http;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The tokens that open an endpoint.
 *
 * @param own this start's. Only it is ever proved, since a proof would let a chosen token be guessed at leisure
 */
record Keys(Token own, Optional<Token> lasting, Optional<Token> reading) {

    /** Each includes those before it. */
    enum Right {
        NONE,
        LOOK,
        STEER
    }

    Right of(@Nullable String authorization) {
        if (own.isIn(authorization)
                || lasting.filter(token -> token.isIn(authorization)).isPresent()) {
            return Right.STEER;
        }
        return reading.filter(token -> token.isIn(authorization)).isPresent() ? Right.LOOK : Right.NONE;
    }
}
