package dev.bulkhead.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BatchTest {
    private final Batch batch = new Batch();

    @Test
    void isFullOnceItReachesItsGoal() {
        batch.aimFor(10);
        batch.offer(new byte[9]);
        assertThat(batch.isFull()).isFalse();
        batch.offer(new byte[1]);
        assertThat(batch.isFull()).isTrue();
        assertThat(batch.rows()).isEqualTo(2);
    }

    @Test
    void neverAimsPastItsLimit() {
        batch.aimFor(Integer.MAX_VALUE);
        batch.offer(new byte[Batch.MAX_BYTES]);
        assertThat(batch.isFull()).isTrue();
    }

    @Test
    void aVeryWideRowWaitsForAnEmptyBatchAndIsNotCopied() {
        byte[] wide = new byte[3 * Batch.MAX_BYTES];
        batch.offer(new byte[1]);
        assertThat(batch.offer(wide)).isFalse();
        assertThat(batch.rows()).isEqualTo(1);

        batch.clear();
        assertThat(batch.offer(wide)).isTrue();
        assertThat(batch.bytes() == wide).isTrue();
    }

    @Test
    void letsGoOfTheRoomThatAWideRowTook() {
        batch.reserve(3L * Batch.MAX_BYTES);
        batch.clear();
        assertThat(batch.bytes().length).isLessThan(2 * Batch.MAX_BYTES);
        assertThat(batch.length()).isZero();
    }

    @Test
    void keepsItsBytesWhileItGrows() {
        byte[] all = new byte[2 * Batch.MAX_BYTES];
        Random random = new Random(1);
        random.nextBytes(all);
        while (batch.length() < all.length) {
            batch.put(all, batch.length(), Math.min(random.nextInt(50_000), all.length - batch.length()));
        }
        assertThat(Arrays.mismatch(batch.bytes(), 0, batch.length(), all, 0, all.length))
                .isEqualTo(-1);
    }

    @Test
    void refusesARowPastTheLimitBeforeMakingRoomForIt() {
        assertThatThrownBy(() -> batch.reserve(Batch.MAX_ROW_BYTES + 1L))
                .isInstanceOfSatisfying(Refusal.class, refusal -> {
                    assertThat(refusal.scope()).isEqualTo(Scope.ROW);
                    assertThat(refusal.hint()).contains("-Xmx");
                });
    }
}
