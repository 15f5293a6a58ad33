package dev.bulkhead.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.testing.Unchecked;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads the shell commands of a page, without running them. */
final class Shell {

    private static final Pattern WORD = Pattern.compile("(?:'[^']*'|\"[^\"]*\"|[^\\s'\"])+");

    private Shell() {}

    /** A block's commands. In a transcript they follow {@code $}, and the lines after {@code >} or {@code ?} are typed into them. */
    static List<String> commands(Block block) {
        List<String> commands = new ArrayList<>();
        String script = block.text().replace("\\\n", "");
        if (block.language().isEmpty()) {
            for (String part : script.split("(?m)^\\$ ", -1)) {
                String typed = part.lines()
                        .filter(line -> line.matches("[>?] .*"))
                        .map(line -> line.substring(2) + "\n")
                        .collect(Collectors.joining());
                part.lines()
                        .limit(1)
                        .forEach(line -> commands.add(typed.isEmpty() ? line : line + " <<'END'\n" + typed + "END"));
            }
            return commands;
        }
        String open = "";
        for (String line : script.lines().toList()) {
            open += line + "\n";
            if (isWhole(open)) {
                commands.add(open.strip());
                open = "";
            }
        }
        assertThat(open).as("what bash cannot read").isEmpty();
        return commands;
    }

    /** The arguments of each call of Bulkhead in a command. */
    static List<List<String>> calls(String command) {
        List<List<String>> calls = new ArrayList<>();
        List<String> words = WORD.matcher(command)
                .results()
                .map(MatchResult::group)
                .takeWhile(word -> !word.startsWith("#"))
                .toList();
        for (int i = 0; i < words.size(); i++) {
            boolean starts = i == 0 || words.get(i - 1).matches("&&|\\|\\|?|--|bulkhead|\\w+=.*");
            boolean isContainer = i + 1 < words.size() && words.get(i + 1).equals("bulkhead");
            if (starts && !isContainer && words.get(i).matches("(bin/)?bulkhead")) {
                calls.add(words.stream()
                        .skip(i + 1L)
                        .takeWhile(word -> !word.matches("2?[&|<>].*"))
                        .map(word -> word.replaceAll("['\"]", ""))
                        .toList());
            }
        }
        return calls;
    }

    private static boolean isWhole(String script) {
        return Unchecked.get(() -> {
            Process bash = new ProcessBuilder("bash", "-n", "-c", script)
                    .redirectErrorStream(true)
                    .start();
            return bash.getInputStream().readAllBytes().length == 0 && bash.waitFor() == 0;
        });
    }
}
