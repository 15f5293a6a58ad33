package dev.bulkhead.assist.draft;

import dev.bulkhead.job.catalog.OptionSection;
import dev.bulkhead.job.read.OptionCatalog;
import dev.bulkhead.option.Option;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The keys of a job file, for a model. All of their rules would not fit a small one. So the common keys and those that the
 * conversation touches are given in full, and the others by name; a draft that uses one gets its rules with the correction.
 */
final class Rulebook {

    private static final Set<String> COMMON = Set.of("", "source", "sink", "multi_table");
    private static final Pattern WORD = Pattern.compile("[a-z0-9]++");

    /** Words that lead to a section or plugin, besides its own name. */
    private static final Map<String, List<String>> CUES = Map.ofEntries(
            Map.entry("file", List.of("files", "csv", "json", "jsonl", "parquet", "s3", "folder", "directory")),
            Map.entry("postgres", List.of("postgresql")),
            Map.entry("mysql", List.of("mariadb")),
            Map.entry("kafka", List.of("topic", "topics")),
            Map.entry("edge", List.of("agent", "agents")),
            Map.entry("console", List.of("print")),
            Map.entry("dead_letters", List.of("letter", "aside", "bad")),
            Map.entry("read_limit", List.of("throttle", "second", "slowly")),
            Map.entry("notify", List.of("webhook", "slack", "alert", "notification", "notifications")),
            Map.entry("job", List.of("retry", "retries", "timeout")),
            Map.entry("schema_changes", List.of("streaming", "follow", "ddl")),
            Map.entry("datasources", List.of("datasource")));

    private final OptionCatalog catalog;

    Rulebook(OptionCatalog catalog) {
        this.catalog = catalog;
    }

    String touching(String conversation) {
        Set<String> words = WORD.matcher(conversation.toLowerCase(Locale.ROOT))
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toSet());
        List<String> full = new ArrayList<>();
        List<String> brief = new ArrayList<>();
        for (OptionCatalog.Plugin plugin : catalog.plugins()) {
            List<OptionSection> sections = OptionSection.overview(new OptionCatalog(List.of(plugin)));
            if (plugin.kind() == OptionCatalog.Kind.JOB) {
                job(sections.get(0), words, full, brief);
                sections.subList(1, sections.size()).forEach(section -> describe(section, full));
            } else if (plugin.kind() == OptionCatalog.Kind.TRANSFORM
                    || (isTouched(plugin.name(), words) && isInPlay(plugin, words))) {
                sections.forEach(section -> describe(section, full));
            } else {
                brief.add(plugin.kind().label() + " type " + plugin.name());
            }
        }
        return String.join("\n", full)
                + "\n\n## Also there. Use one only if the request needs it; you are then given its rules\n"
                + String.join("; ", brief);
    }

    private static boolean isInPlay(OptionCatalog.Plugin plugin, Set<String> words) {
        return plugin.kind() != OptionCatalog.Kind.DATASOURCE || isTouched("datasources", words);
    }

    private static void job(OptionSection job, Set<String> words, List<String> full, List<String> brief) {
        full.add("## " + job.title());
        for (Option<?> option : job.rules().options()) {
            String topic = option.key().substring(0, Math.max(0, option.key().indexOf('.')));
            if (COMMON.contains(topic) || isTouched(topic, words)) {
                full.add(line(job, option));
            } else {
                brief.add(option.key());
            }
        }
    }

    private static boolean isTouched(String topic, Set<String> words) {
        return words.containsAll(List.of(topic.toLowerCase(Locale.ROOT).split("[^a-z0-9]", -1)))
                || CUES.getOrDefault(topic, List.of()).stream().anyMatch(words::contains);
    }

    private static void describe(OptionSection section, List<String> lines) {
        lines.add("## " + OptionSection.plain(section.title()));
        section.rules().options().forEach(option -> lines.add(line(section, option)));
    }

    private static String line(OptionSection section, Option<?> option) {
        String type = option.type()
                .describe()
                .replace("text that is not empty", "text")
                .replace("a list, each entry", "list of")
                .replaceFirst(", with its unit \\(.*\\)", "");
        return option.key() + " (" + type + (option.defaultValue() == null ? "" : "; default " + option.defaultValue())
                + "): " + OptionSection.plain(section.meaning(option));
    }
}
