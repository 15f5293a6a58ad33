package dev.bulkhead.connector.sql.fit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Kind;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;
import java.util.Optional;

/** Fits for text and bytes. Databases cut trailing spaces and pad short values without a word, so both are watched. */
final class StringFits {

    private static final HexFormat HEX = HexFormat.of();
    private static final String BYTES_PREFIX = "\\x";

    private StringFits() {}

    static Optional<ValueFit> between(DataType from, DataType to) {
        boolean roomy = to.size() == 0 || (from.size() > 0 && from.size() <= to.size());
        Kind source = from.kind();
        if (to.kind().isBytes()) {
            return source.isBytes() && to.kind() == Kind.VARBINARY && roomy
                    ? Optional.empty()
                    : Optional.of(value -> toBytes(value, source, to));
        }
        if (source.isBytes()) {
            return Optional.of(value -> toText(decode(value), Kind.VARCHAR, to));
        }
        if (to.kind() == Kind.CHAR && source != Kind.CHAR) {
            return Optional.of(value -> toText(value, source, to));
        }
        return to.size() == 0 || (source.isText() && roomy) ? Optional.empty() : Optional.of(new Limited(source, to));
    }

    static String withoutTrailing(char padding, String value) {
        int end = value.length();
        while (end > 0 && value.charAt(end - 1) == padding) {
            end--;
        }
        return value.substring(0, end);
    }

    private record Limited(Kind source, DataType to) implements ValueFit {

        @Override
        public String apply(String value) {
            return toText(value, source, to);
        }

        @Override
        public boolean passes(int bytes) {
            return bytes <= to.size();
        }
    }

    private static String toText(String value, Kind source, DataType to) {
        String text = source == Kind.CHAR ? withoutTrailing(' ', value) : value;
        int letters = text.codePointCount(0, text.length());
        if (to.size() > 0 && letters > to.size()) {
            throw ValueFit.misfit(value, "is too long: " + letters + " characters, and the target holds " + to.size());
        }
        if (to.kind() == Kind.CHAR && text.endsWith(" ")) {
            throw ValueFit.misfit("'" + value + "'", "would lose its trailing spaces in a padded column");
        }
        return text;
    }

    private static String toBytes(String value, Kind source, DataType to) {
        String hex;
        if (source.isBytes()) {
            hex = value.substring(BYTES_PREFIX.length());
        } else {
            hex = source == Kind.UUID ? value.replace("-", "") : HEX.formatHex(value.getBytes(UTF_8));
        }
        int length = hex.length() / 2;
        if (to.size() > 0 && (length > to.size() || (to.kind() == Kind.BINARY && length < to.size()))) {
            throw ValueFit.misfit(value, "has " + length + " bytes, and the target holds " + to.size());
        }
        return BYTES_PREFIX + hex;
    }

    private static String decode(String value) {
        try {
            return UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(HEX.parseHex(value, BYTES_PREFIX.length(), value.length())))
                    .toString();
        } catch (CharacterCodingException notText) {
            throw ValueFit.misfit(value, "is not UTF-8 text");
        }
    }
}
