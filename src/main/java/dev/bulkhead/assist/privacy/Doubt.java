package dev.bulkhead.assist.privacy;

import java.util.stream.Stream;

/**
 * Something in a draft that the user did not give.
 *
 * @param refused whether the draft goes back to the model; otherwise it is for the user to judge
 * @param reason words that can follow the key
 */
record Doubt(boolean refused, String reason) {
    static Stream<Doubt> none() {
        return Stream.empty();
    }

    static Stream<Doubt> refusal(String reason) {
        return Stream.of(new Doubt(true, reason));
    }

    static Stream<Doubt> caution(String reason) {
        return Stream.of(new Doubt(false, reason));
    }
}
