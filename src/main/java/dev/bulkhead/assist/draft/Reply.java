package dev.bulkhead.assist.draft;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A model's answer, taken apart.
 *
 * @param yaml the job file, if there is one
 * @param closed false if the file's fence never ends, so that its last lines may be missing
 */
record Reply(Optional<String> yaml, boolean closed, String remark) {

    private static final String FENCE = "```";
    private static final String THOUGHT_END = "</think>";
    private static final Pattern OPENING = Pattern.compile("( *+)(`{3,}+) *+([\\w-]*+)[^`]*+");
    private static final Pattern AN_END =
            Pattern.compile("(?m)(?:^|[{,] *+|^ ++(?=\"))\"?(?:source|sink)[\\w.]*+\"? *+:");
    private static final Pattern FIRST_KEY = Pattern.compile("(?:(?:#.*+|---)\\n++)*+(?:\\{|[a-z_.]++:\\s)");

    /** The lines from {@code first} to before {@code end}, fences included. */
    private record Block(int first, int end, boolean closed, boolean tagged, String text) {}

    static Reply of(String answer) {
        // Local reasoning models put their thoughts, with half-made files, before the answer.
        int thought = answer.stripLeading().startsWith("<think>") ? answer.indexOf(THOUGHT_END) : -1;
        List<String> lines = answer.substring(thought < 0 ? 0 : thought + THOUGHT_END.length())
                .lines()
                .toList();
        List<Block> blocks = blocks(lines);
        Optional<Block> file = blocks.stream()
                .filter(block -> AN_END.matcher(block.text()).find())
                .reduce(Reply::better)
                .or(() -> blocks.stream().filter(Block::tagged).reduce(Reply::better));
        if (file.isEmpty()) {
            String text = String.join("\n", lines).strip();
            return FIRST_KEY.matcher(text).lookingAt() && AN_END.matcher(text).find()
                    ? new Reply(Optional.of(text + "\n"), true, "")
                    : new Reply(Optional.empty(), true, text);
        }
        List<String> around = new ArrayList<>(lines.subList(0, file.get().first()));
        around.addAll(lines.subList(file.get().end(), lines.size()));
        return new Reply(
                Optional.of(file.get().text()),
                file.get().closed(),
                String.join("\n", around).strip());
    }

    /** A whole job before a snippet that explains it, and otherwise the model's last word. */
    private static Block better(Block earlier, Block later) {
        return isWhole(earlier) && !isWhole(later) ? earlier : later;
    }

    private static boolean isWhole(Block block) {
        return !block.closed()
                || AN_END.matcher(block.text()).results().limit(2).count() == 2;
    }

    /** The file in a fence that none of its lines can end. */
    static String fenced(String yaml) {
        int longest = Pattern.compile("`++")
                .matcher(yaml)
                .results()
                .mapToInt(run -> run.end() - run.start())
                .max()
                .orElse(0);
        String fence = "`".repeat(Math.max(FENCE.length(), longest + 1));
        return fence + "yaml\n" + yaml + (yaml.endsWith("\n") ? "" : "\n") + fence;
    }

    private static List<Block> blocks(List<String> lines) {
        List<Block> blocks = new ArrayList<>();
        int at = 0;
        while (at < lines.size()) {
            int first = at++;
            Matcher opening = OPENING.matcher(lines.get(first));
            if (opening.matches()) {
                String indent = opening.group(1);
                StringBuilder text = new StringBuilder();
                boolean closed = false;
                while (at < lines.size() && !closed) {
                    String line = lines.get(at++);
                    closed = line.strip().startsWith(opening.group(2))
                            && line.strip().matches("`++");
                    if (!closed) {
                        text.append(line.startsWith(indent) ? line.substring(indent.length()) : line)
                                .append('\n');
                    }
                }
                blocks.add(new Block(first, at, closed, opening.group(3).matches("(?i)ya?ml"), text.toString()));
            }
        }
        return blocks;
    }
}
