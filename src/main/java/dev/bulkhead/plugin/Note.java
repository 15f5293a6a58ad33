package dev.bulkhead.plugin;

import dev.bulkhead.model.Digest;
import dev.bulkhead.model.TablePath;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * An entry of a job's {@link Journal}.
 *
 * @param body printable ASCII, of any length that a row of the sink can have
 */
public record Note(Key key, String body) {
    /**
     * A note's place in the journal.
     *
     * @param kind up to 16 lower-case letters. Kinds that start with {@code sink} are the sink's own
     * @param subject up to 32 letters and digits
     * @param number tells apart the notes of one kind and subject; never negative
     */
    public record Key(String kind, String subject, long number) {
        /** The key of the only such note about the whole job. */
        public static Key ofJob(String kind) {
            return new Key(kind, "job", 0);
        }

        public static Key of(String kind, TablePath table, long number) {
            return new Key(kind, Note.subject(table), number);
        }

        public Span span() {
            return new Span(kind, Optional.of(subject), OptionalLong.of(number));
        }
    }

    /** The notes of one kind, perhaps only those of one subject or one key. */
    public record Span(String kind, Optional<String> subject, OptionalLong number) {
        public boolean contains(Key key) {
            return kind.equals(key.kind())
                    && subject.orElse(key.subject()).equals(key.subject())
                    && number.orElse(key.number()) == key.number();
        }

        public static Span all(String kind) {
            return new Span(kind, Optional.empty(), OptionalLong.empty());
        }

        public static Span of(String kind, TablePath table) {
            return new Span(kind, Optional.of(Note.subject(table)), OptionalLong.empty());
        }
    }

    public static String subject(TablePath table) {
        return Digest.of(table.toString());
    }
}
