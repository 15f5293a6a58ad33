package dev.bulkhead.connector.postgres.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.model.Kind;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Notices a label that a structure's enums do not have. The log does not announce new ones, and the catalog does not tell what
 * one was called when a row got it.
 */
final class Labels {
    /** An element of an array, in quotes or bare. */
    private static final Pattern ELEMENT = Pattern.compile("\"((?:[^\"\\\\]|\\\\.)*+)\"|[^{},]++", Pattern.DOTALL);

    private static final Pattern ESCAPE = Pattern.compile("\\\\(.)", Pattern.DOTALL);

    private record Enumerated(int place, boolean array, Set<ByteBuffer> known) {}

    private final List<Enumerated> columns = new ArrayList<>();

    Labels(Shape shape) {
        List<Field> fields = shape.blueprint().fields();
        for (int place = 0; place < fields.size(); place++) {
            Field field = fields.get(place);
            List<String> labels = field.values().labels();
            if (!labels.isEmpty() && shape.scan().selection().selects(field.name())) {
                columns.add(new Enumerated(
                        place,
                        field.column().type().kind() == Kind.OTHER,
                        labels.stream().map(Labels::bytes).collect(Collectors.toSet())));
            }
        }
    }

    boolean admit(RowImage row) {
        for (Enumerated column : columns) {
            int at = column.place();
            if (!row.isNull(at) && !row.isUnknown(at)) {
                ByteBuffer value = ByteBuffer.wrap(row.array(at), row.start(at), row.end(at) - row.start(at));
                if (!(column.array()
                        ? knowsAll(UTF_8.decode(value).toString(), column)
                        : column.known().contains(value))) {
                    return false;
                }
            }
        }
        return true;
    }

    private static boolean knowsAll(String array, Enumerated column) {
        // Unusual bounds come before the first brace.
        Matcher element = ELEMENT.matcher(array).region(Math.max(0, array.indexOf('{')), array.length());
        while (element.find()) {
            String quoted = element.group(1);
            String label =
                    quoted == null ? element.group() : ESCAPE.matcher(quoted).replaceAll("$1");
            if (!element.group().equals("NULL") && !column.known().contains(bytes(label))) {
                return false;
            }
        }
        return true;
    }

    private static ByteBuffer bytes(String label) {
        return ByteBuffer.wrap(label.getBytes(UTF_8));
    }
}
