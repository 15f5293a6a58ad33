package dev.bulkhead.connector.file.source;

import dev.bulkhead.connector.file.source.folder.Part;
import dev.bulkhead.plugin.Chunk;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A chunk of a {@link Haul}: from a place in one of its parts to a place in the same or a later one. */
record Span(int first, long from, long line, int last, long to) {

    private static final Pattern RANGE =
            Pattern.compile("([0-9]{1,9}) ([0-9]{1,18}) ([0-9]{1,18}) ([0-9]{1,9}) ([0-9]{1,18})?");
    private static final int MOST = 5000;

    /** Small files share a span, and a large one has several. */
    static List<Span> divide(Haul haul, long chunkBytes, BooleanSupplier stopped) throws Exception {
        List<Part> parts = haul.parts();
        long size = Math.max(chunkBytes, parts.stream().mapToLong(Part::weight).sum() / MOST);
        List<Span> spans = new ArrayList<>();
        long open = size;
        for (int at = 0; at < parts.size(); at++) {
            Part part = parts.get(at);
            long weight = part.weight();
            if (weight > size) {
                for (Part piece : Cuts.of(part, haul.findings(part, stopped), size, stopped)) {
                    spans.add(new Span(at, piece.from(), piece.line(), at, piece.to()));
                }
                open = size;
            } else if (open + weight > size || spans.isEmpty()) {
                spans.add(new Span(at, part.from(), part.line(), at, part.to()));
                open = weight;
            } else {
                Span before = spans.remove(spans.size() - 1);
                spans.add(new Span(before.first, before.from, before.line, at, part.to()));
                open += weight;
            }
        }
        return spans;
    }

    /** Nothing unless it is the range of a span of so many parts. */
    static Optional<Span> parse(String range, int parts) {
        Matcher numbers = RANGE.matcher(range);
        if (!numbers.matches()) {
            return Optional.empty();
        }
        return Optional.of(new Span(
                        Integer.parseInt(numbers.group(1)),
                        Long.parseLong(numbers.group(2)),
                        Long.parseLong(numbers.group(3)),
                        Integer.parseInt(numbers.group(4)),
                        numbers.group(5) == null ? Part.END : Long.parseLong(numbers.group(5))))
                .filter(span -> span.first <= span.last && span.last < parts);
    }

    Chunk chunk() {
        return new Chunk(
                first + " " + from + " " + line + " " + last + " " + (to == Part.END ? "" : to), Chunk.ANY_VIEW);
    }

    List<Part> of(List<Part> all) {
        List<Part> parts = new ArrayList<>(all.subList(first, last + 1));
        parts.set(0, parts.get(0).startingAt(from, line));
        parts.set(last - first, parts.get(last - first).until(to));
        return parts;
    }
}
