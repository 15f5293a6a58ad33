package dev.bulkhead.engine.chunk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.engine.cluster.Mail;
import dev.bulkhead.engine.table.Settlement;
import dev.bulkhead.json.Json;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.DataSaveMode;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.SchemaSaveMode;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TenderTest {
    private static final List<String> TEXTS = List.of("", "a.b", "İ\"", "\\\n", "𝄞", "null");

    private final Random random = new Random(11);

    @Test
    void tendersAndSettlementsCrossTheBoardUnchanged() throws IOException {
        for (int round = 0; round < 200; round++) {
            Tender tender = new Tender(
                    any(TEXTS),
                    new TablePath(any(TEXTS), any(TEXTS)),
                    new TablePath(any(TEXTS), any(TEXTS)),
                    any(List.of(Destination.Sharing.values())),
                    any(List.of(SchemaSaveMode.values())),
                    Optional.of(any(List.of(DataSaveMode.values()))).filter(mode -> random.nextBoolean()),
                    random.nextBoolean(),
                    any(TEXTS),
                    any(TEXTS));
            Loan.Settled settled = new Loan.Settled(
                    new Loan(tender.id(), random.nextInt(10_000)),
                    any(List.of(
                            new Settlement.Committed(
                                    random.nextLong(Long.MAX_VALUE),
                                    Duration.ofMillis(random.nextInt(1 << 30)),
                                    Map.of(any(TEXTS), random.nextLong(Long.MAX_VALUE))),
                            new Settlement.Undone(),
                            new Settlement.Unknown())));

            assertThat(posted(Tender.MAIL, tender)).isEqualTo(tender);
            assertThat(posted(Loan.SETTLED, settled)).isEqualTo(settled);
        }
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static <T> T posted(Mail<T> mail, T content) throws IOException {
        return mail.reader().apply(Json.read(Json.line(json -> mail.writer().write(content, json))));
    }
}
