package dev.bulkhead.connector.file.source.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Tells which values of a CSV file stand for NULL. */
final class CsvNulls {

    private final boolean quotesAll;
    private final byte[][] texts;

    CsvNulls(CsvStyle style) {
        quotesAll = style.quotesAll();
        texts = style.nulls().stream().map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
    }

    Row.Form form(byte[] bytes, int from, int to, boolean inQuotes) {
        return (!inQuotes || quotesAll) && (from == to || (texts.length > 0 && isListed(bytes, from, to)))
                ? Row.Form.NULL
                : Row.Form.TEXT;
    }

    private boolean isListed(byte[] bytes, int from, int to) {
        for (byte[] text : texts) {
            if (text.length == to - from && Arrays.equals(text, 0, text.length, bytes, from, to)) {
                return true;
            }
        }
        return false;
    }
}
