package dev.bulkhead.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.cli.CommandHost;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The commands, files and headings that sentences, comments and messages name exist. */
class ReferencesTest {

    private static final Pattern LINK = Pattern.compile("]\\((?!\\w+:)([^)\\s]+)\\)");
    private static final Pattern INLINE = Pattern.compile("`((?:bin/)?bulkhead\\s(?!COMMAND)[^`]+)`");
    private static final Pattern IN_COMMENT = Pattern.compile("(?m)^# +(bin/bulkhead .*)");
    private static final Pattern PAGE_NAME =
            Pattern.compile("(?<![\\w/.-])(?:docs/)?([a-z][\\w-]*\\.md(?:#[\\w-]+)?)\\b");

    private final Map<Path, Page> pages = Page.all().stream().collect(Collectors.toMap(Page::path, page -> page));

    @Test
    void everyLinkLeadsToAFileAndAHeading() {
        List<String> broken = new ArrayList<>();
        for (Page page : pages.values()) {
            found(LINK, page.prose())
                    .filter(link -> !resolves(page.path(), link))
                    .forEach(link -> broken.add(page + ": " + link));
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void everyPageThatTheSourceNamesExists() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path file : Page.filesIn(
                "src/main", "src/bench", "routes", "config", "deploy", "bin", "Dockerfile", "docker-compose.yml")) {
            found(PAGE_NAME, Files.readString(file, StandardCharsets.ISO_8859_1))
                    .filter(link -> !resolves(Path.of("docs/README.md"), link))
                    .forEach(link -> broken.add(file + ": " + link));
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void everyCommandInASentenceOrACommentParses() throws IOException {
        List<String> commands = new ArrayList<>();
        pages.values().forEach(page -> found(INLINE, page.prose()).forEach(commands::add));
        for (Path file : Page.filesIn("config")) {
            found(IN_COMMENT, Files.readString(file)).forEach(commands::add);
        }
        assertThat(commands)
                .hasSizeGreaterThan(30)
                .allSatisfy(command -> CommandHost.parse(Shell.calls(command).get(0), false));
    }

    @Test
    void whatIsNotThereIsNoticed() {
        assertThat(List.of("docs/nope.md", "#nope", "docs/options.md#nope"))
                .noneMatch(link -> resolves(Path.of("README.md"), link));
        assertThatThrownBy(() -> CommandHost.parse(List.of("run", "--nope"), false))
                .hasMessageContaining("--nope");
    }

    private boolean resolves(Path from, String link) {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? from : from.resolveSibling(parts[0]).normalize();
        return parts.length == 1
                ? Files.exists(target)
                : pages.containsKey(target) && pages.get(target).anchors().contains(parts[1]);
    }

    private static Stream<String> found(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(match -> match.group(1));
    }
}
