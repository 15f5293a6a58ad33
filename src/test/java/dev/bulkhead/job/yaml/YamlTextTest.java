package dev.bulkhead.job.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.option.Origin;
import dev.bulkhead.option.Value;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class YamlTextTest {

    private static final List<String> PIECES = List.of(
            "a", "é", "①", "😀", "0", "1", ".", " ", "\n", "\r", "\t", ":", ",", "{", "]", "\"", "'", "\\", "#", "-",
            "?", "*", "!", "&", "|", "%", "~", "<<", "null", "true", "${x}", "---");

    @Test
    void anyTextIsReadBackAsItWas() {
        Random random = new Random(3);
        for (int round = 0; round < 1500; round++) {
            String text = random.ints(random.nextInt(5), 0, PIECES.size())
                    .mapToObj(PIECES::get)
                    .collect(Collectors.joining());
            Value scalar = new Value.Scalar(text, Origin.NOWHERE);
            Value nested = map("a", map(text, map("c", map(text, scalar))));
            Value.Mapping job = map("key", new Value.Sequence(List.of(scalar, nested), Origin.NOWHERE));

            String yaml = new YamlText().of(job);

            assertThat(YamlValues.read(yaml, line -> Origin.NOWHERE)).as(yaml).isEqualTo(job);
        }
    }

    private static Value.Mapping map(String key, Value value) {
        return Overrides.layer(key, value);
    }
}
