package dev.bulkhead.assist.draft;

import dev.bulkhead.job.read.JobFile;
import dev.bulkhead.option.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A draft's values as they are written, by their dotted keys. References stay, so they hold no secret. */
record Entries(List<Entry> all) {

    record Entry(String key, String text, int line) {}

    /** Throws an {@link dev.bulkhead.job.InvalidJobException} if the text is no YAML map. */
    static Entries of(String yaml) {
        List<Entry> all = new ArrayList<>();
        collect("", JobFile.values(yaml), all);
        return new Entries(all);
    }

    private static void collect(String key, Value value, List<Entry> all) {
        if (value instanceof Value.Scalar scalar) {
            all.add(new Entry(key, scalar.text(), scalar.origin().line()));
        } else if (value instanceof Value.Sequence list) {
            list.items().forEach(item -> collect(key, item, all));
        } else if (value instanceof Value.Mapping map) {
            map.entries()
                    .forEach(entry ->
                            collect(key.isEmpty() ? entry.key() : key + "." + entry.key(), entry.value(), all));
        }
    }

    Optional<String> find(String key) {
        return all.stream()
                .filter(entry -> entry.key().equals(key))
                .map(Entry::text)
                .findFirst();
    }

    /** Where the {@code source} or the {@code sink} is, without a login or parameters. */
    String place(String end) {
        return find(end + ".url")
                .map(url -> url.replaceFirst("//[^/]*@", "//").replaceFirst("(?s)[?;].*", ""))
                .or(() -> Stream.of("datasource", "path", "warehouse", "brokers", "type")
                        .flatMap(key -> find(end + "." + key).stream())
                        .findFirst())
                .orElse("the " + end);
    }
}
