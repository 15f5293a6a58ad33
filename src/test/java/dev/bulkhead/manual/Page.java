package dev.bulkhead.manual;

import dev.bulkhead.testing.Unchecked;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown file, as its fenced blocks and the prose between them. */
public record Page(Path path, List<Block> blocks, String prose) {

    private static final Pattern FENCED = Pattern.compile("(?ms)^( *)(```+|~~~+)([^\n]*)\n(.*?)^ *\\2 *$");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");

    /** Those at the top of the repository, and in docs, config, examples and deploy. */
    public static List<Page> all() {
        Stream<Path> top = Stream.of(new File(".").list()).map(Path::of);
        return Stream.concat(top, filesIn("docs", "config", "examples", "deploy").stream())
                .filter(file -> file.toString().endsWith(".md"))
                .sorted()
                .map(Page::read)
                .toList();
    }

    static Page read(Path path) {
        return of(path, Unchecked.get(() -> Files.readString(path)));
    }

    static Page of(Path path, String text) {
        List<Block> blocks = FENCED.matcher(text)
                .results()
                .map(block -> new Block(
                        path,
                        (int) text.substring(0, block.start()).lines().count() + 1,
                        block.group(3).strip(),
                        block.group(4).replaceAll("(?m)^" + block.group(1), "")))
                .toList();
        return new Page(path, blocks, FENCED.matcher(text).replaceAll(""));
    }

    static List<Path> filesIn(String... folders) {
        List<Path> files = new ArrayList<>();
        for (String folder : folders) {
            try (Stream<Path> all = Files.walk(Path.of(folder))) {
                all.filter(Files::isRegularFile).forEach(files::add);
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
        return files;
    }

    /** The nearest block above this one that is of the wanted sort. */
    Optional<Block> above(Block block, Predicate<Block> wanted) {
        return blocks.stream()
                .takeWhile(other -> !other.equals(block))
                .filter(wanted)
                .reduce((far, near) -> near);
    }

    /** As GitHub makes them of the headings. */
    List<String> anchors() {
        return HEADING.matcher(prose)
                .results()
                .map(heading -> heading.group(1)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("]\\(.*?\\)|[^\\p{L}\\p{N}_ -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
