package dev.bulkhead.bench.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bulkhead.testing.KafkaServer;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** What has been committed to a topic of one partition, as a plain consumer reads it. */
public record TopicContents(KafkaServer kafka, String topic, long expected) {
    private static final int PAYLOADS = 5000;
    private static final Duration SILENCE = Duration.ofSeconds(30);
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private interface Reader {
        void take(ConsumerRecord<byte[], byte[]> record, long number) throws IOException;
    }

    public void requireCount() throws IOException {
        read((record, number) -> {});
    }

    /**
     * Throws unless Debezium's events come to the digest of {@link Dialect#digest}.
     *
     * @param payloads gets an even sample of the records, a line each, since the producer test sends neither keys nor headers
     */
    public void requireRows(Contents.Digest wanted, Path payloads) throws Exception {
        MessageDigest md5 = MessageDigest.getInstance("MD5");
        BigInteger[] sum = {BigInteger.ZERO};
        try (OutputStream lines = new BufferedOutputStream(Files.newOutputStream(payloads))) {
            read((record, number) -> {
                long hash = ByteBuffer.wrap(md5.digest(row(record.value()).getBytes(UTF_8)))
                                .getLong()
                        >>> 4;
                sum[0] = sum[0].add(BigInteger.valueOf(hash));
                if (number % Math.max(1, expected / PAYLOADS) == 0) {
                    write(record, lines);
                }
            });
        }
        if (!sum[0].toString().equals(wanted.hash())) {
            throw new IllegalStateException("The rows in " + topic + " differ from the source's");
        }
    }

    private static void write(ConsumerRecord<byte[], byte[]> record, OutputStream lines) throws IOException {
        lines.write(record.key());
        for (Header header : record.headers()) {
            lines.write(header.key().getBytes(UTF_8));
            lines.write(header.value());
        }
        lines.write(record.value());
        lines.write('\n');
    }

    /** Only the row is parsed, as the schema before it would take ten times as long. */
    private static String row(byte[] value) throws IOException {
        String event = new String(value, UTF_8);
        JsonNode row = JSON.readTree(event.substring(event.indexOf('{', event.lastIndexOf("\"after\":"))));
        JsonNode price = row.get("price");
        return String.join(
                "|",
                row.get("id").asText(),
                row.get("quantity").asText(),
                event.startsWith("{\"schema\"")
                        ? new BigDecimal(new BigInteger(price.binaryValue()), 2).toPlainString()
                        : price.asText(),
                row.get("title").asText(),
                row.get("remark").asText("<null>"),
                row.get("active").booleanValue() ? "1" : "0",
                TIME.format(Instant.EPOCH.plus(row.get("created").longValue(), ChronoUnit.MICROS)),
                Long.toString((long) Math.floor(row.get("weight").doubleValue() * 0x1p32)));
    }

    private void read(Reader reader) throws IOException {
        Map<String, Object> settings = kafka.client();
        settings.putAll(
                Map.of("isolation.level", "read_committed", "check.crcs", "false", "receive.buffer.bytes", "-1"));
        TopicPartition partition = new TopicPartition(topic, 0);
        long count = 0;
        try (KafkaConsumer<byte[], byte[]> consumer =
                new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            consumer.assign(List.of(partition));
            consumer.seekToBeginning(List.of(partition));
            long heard = System.nanoTime();
            // The last commit may become visible only after its producer has ended.
            while ((count < expected || consumer.currentLag(partition).orElse(1) > 0)
                    && System.nanoTime() - heard < SILENCE.toNanos()) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
                    reader.take(record, count++);
                    heard = System.nanoTime();
                }
            }
        }
        if (count != expected) {
            throw new IllegalStateException(topic + " has " + count + " records instead of " + expected);
        }
    }
}
