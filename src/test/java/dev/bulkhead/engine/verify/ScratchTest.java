package dev.bulkhead.engine.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ScratchTest {

    @Test
    void recordsOfAnySizeComeBackInAnyOrder() {
        Random random = new Random(11);
        List<Long> positions = new ArrayList<>();
        List<byte[]> records = new ArrayList<>();
        try (Scratch scratch = new Scratch()) {
            for (int round = 0; round < 2000; round++) {
                byte[] record = new byte[random.nextInt(1 << random.nextInt(18))];
                random.nextBytes(record);
                records.add(record);
                positions.add(scratch.append(record, 0, record.length));
                if (random.nextInt(10) == 0) {
                    int earlier = random.nextInt(records.size());
                    assertThat(scratch.read(positions.get(earlier))).isEqualTo(records.get(earlier));
                }
            }
        }
    }
}
