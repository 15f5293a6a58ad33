package dev.bulkhead.connector.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A position holds the transactions that it has passed and no others, also after it was written and read. */
class ReachesTest {

    private static final FileOffset PLACE = new FileOffset("a log:é=.000007", 4);

    private final Random random = new Random(4);

    @Test
    void gtidsOfMySqlInAnyOrder() {
        List<String> sources = List.of(new UUID(1, 2).toString(), new UUID(1, 2) + ":tag", new UUID(-1, -1).toString());
        List<String> names = new ArrayList<>();
        sources.forEach(source -> IntStream.rangeClosed(1, 30).forEach(number -> names.add(source + ":" + number)));
        Collections.shuffle(names, random);

        assertHoldsWhatItPassed(GtidRanges.parse(""), names, Collections.nCopies(names.size(), PLACE));
    }

    @Test
    void gtidsOfMariaDbFromSeveralServersAndDomains() {
        List<String> names = IntStream.range(0, 90)
                .mapToObj(at -> random.nextInt(3) + "-" + (4_294_967_293L + random.nextInt(3)) + "-"
                        + Long.toUnsignedString(Long.MAX_VALUE - 40 + at))
                .toList();

        assertHoldsWhatItPassed(DomainGtids.parse(""), names, Collections.nCopies(names.size(), PLACE));
    }

    @Test
    void placesInFilesWhoseNumbersGrowLonger() {
        List<FileOffset> places = IntStream.rangeClosed(0, 90)
                .mapToObj(at -> new FileOffset("b.log." + (999_995 + at / 9), at % 9 * (1L << 30) + random.nextInt(99)))
                .toList();

        assertHoldsWhatItPassed(
                places.get(0),
                places.stream().limit(90).map(FileOffset::asTransaction).toList(),
                places.subList(1, 91));
    }

    private static void assertHoldsWhatItPassed(Reach start, List<String> names, List<FileOffset> ends) {
        BinlogPosition.Witness witness = new BinlogPosition.Witness("7", PLACE, 9);
        BinlogPosition earlier = new BinlogPosition(start, witness);
        for (int passed = 0; passed < names.size(); passed++) {
            Reach reach = earlier.reach().after(names.get(passed), ends.get(passed));
            BinlogPosition written = new BinlogPosition(reach, witness, Optional.of(earlier.reach()));
            BinlogPosition position = BinlogPosition.parse(written.text());

            assertThat(written.text()).matches("[ -~]+");
            assertThat(position).isEqualTo(written);
            assertThat(names.stream().filter(position::holds)).isEqualTo(names.subList(0, passed + 1));
            assertThat(position.includes(earlier)).isTrue();
            assertThat(earlier.includes(position)).isFalse();
            earlier = position;
        }
    }
}
