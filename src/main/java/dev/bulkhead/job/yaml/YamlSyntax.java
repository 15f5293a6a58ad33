package dev.bulkhead.job.yaml;

import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.option.Origin;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.composer.Composer;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/** Parses YAML into nodes. The parser's own messages quote the text, which may hold a secret, so none is passed on. */
final class YamlSyntax {

    static final int MAX_DEPTH = 32;
    private static final int MAX_MENDED_TABS = 200;

    private static final Pattern TAB_INDENT = Pattern.compile("(?m)^ *+\\t[ \\t]*+");
    private static final Pattern REFERENCE_IN_BRACKETS = Pattern.compile("[\\[{][^'\"]*\\$\\{");

    private YamlSyntax() {}

    static Optional<Node> parse(String typed) {
        String text = typed.replace("\r\n", "\n").replace('\r', '\n');
        if (text.stripLeading().startsWith("{")) {
            // JSON may be indented with tabs.
            text = TAB_INDENT.matcher(text).replaceAll(" ");
        }
        for (int mended = 0; ; mended++) {
            try {
                return compose(text);
            } catch (MarkedYamlEngineException e) {
                int tab = separatingTab(e, text);
                if (tab < 0 || mended == MAX_MENDED_TABS) {
                    throw explain(e, text);
                }
                text = text.substring(0, tab) + " " + text.substring(tab + 1);
            }
        }
    }

    /** YAML allows tabs that are not indentation, but the parser refuses some. Only it knows them from those in texts. */
    private static int separatingTab(MarkedYamlEngineException error, String text) {
        if (!error.getProblem().contains("TAB")) {
            return -1;
        }
        int tab =
                text.offsetByCodePoints(0, error.getProblemMark().orElseThrow().getIndex());
        Matcher indent = TAB_INDENT.matcher(text).region(text.lastIndexOf('\n', tab) + 1, text.length());
        boolean indents =
                indent.lookingAt() && indent.end() < text.length() && "#\n".indexOf(text.charAt(indent.end())) < 0;
        return indents ? -1 : tab;
    }

    private static Optional<Node> compose(String text) {
        LoadSettings settings = LoadSettings.builder()
                .setSchema(new FailsafeSchema())
                .setBufferSize(text.length() + 1)
                .setCodePointLimit(Integer.MAX_VALUE)
                .setMaxAliasesForCollections(Integer.MAX_VALUE)
                .setAllowNonScalarKeys(true)
                .build();
        try {
            return new ShallowComposer(settings, text).getSingleNode();
        } catch (MarkedYamlEngineException e) {
            throw e;
        } catch (ReaderException e) {
            int at = Math.max(0, text.indexOf(e.getCodePoint()));
            throw new InvalidJobException(
                    Origin.line(text.substring(0, at).split("\n", -1).length),
                    "there is a control character; remove it, and save the file as UTF-8 text");
        } catch (YamlEngineException | IllegalArgumentException e) {
            throw new InvalidJobException(Origin.NOWHERE, "this is not valid YAML; check its directives and escapes");
        }
    }

    static InvalidJobException tooDeep(Origin origin) {
        return new InvalidJobException(
                origin, "maps and lists are nested more than " + MAX_DEPTH + " deep, or an alias holds itself");
    }

    private static InvalidJobException explain(MarkedYamlEngineException error, String text) {
        String problem = error.getProblem();
        boolean unfinished = problem.contains("end of stream") || problem.contains("expected ':'");
        Optional<Mark> mark = unfinished ? error.getContextMark() : error.getProblemMark();
        int number = mark.map(Mark::getLine).orElse(0);
        String line = text.lines().skip(number).findFirst().orElse("");
        int column = mark.map(Mark::getColumn).orElse(0) + 1;
        return new InvalidJobException(
                Origin.line(number + 1), "not valid YAML at column " + column + "; " + remedy(problem, line, text));
    }

    private static String remedy(String problem, String line, String text) {
        if (TAB_INDENT.matcher(line).lookingAt() || problem.contains("TAB")) {
            return "use spaces instead of tabs";
        } else if (line.startsWith("```")) {
            return "remove the Markdown fence around the job";
        } else if (line.contains("\u00A0") || text.contains(":\u00A0")) {
            return "replace the non-breaking spaces, which come with text from a web page, by ordinary ones";
        } else if (text.stripLeading().startsWith("//") || line.strip().startsWith("//")) {
            return "a comment starts with #, not with //";
        } else if (problem.contains("another document")) {
            return "a file holds one job, so remove the --- and what follows";
        } else if (problem.contains("end of stream")) {
            return "close the quote that opens here";
        } else if (problem.contains("expected ':'")) {
            return "write key: value, with a space after the colon";
        } else if (problem.contains("escape")) {
            return "a backslash in double quotes starts an escape, so use single quotes";
        } else if (problem.contains("alias") || line.matches(".*[\\[,:-] *\\*.*")) {
            return "a value that starts with * names an anchor, so put a glob or password in quotes";
        } else if (REFERENCE_IN_BRACKETS.matcher(line).find()) {
            return "inside brackets, put a value that holds ${...} in quotes";
        }
        return "check the indentation and brackets, and put a value that holds special characters in single quotes";
    }

    /** The composer recurses, and so would overflow the stack on deep nesting. */
    private static final class ShallowComposer extends Composer {

        private int depth;

        ShallowComposer(LoadSettings settings, String text) {
            super(settings, new ParserImpl(settings, new StreamReader(settings, text)));
        }

        @Override
        protected SequenceNode composeSequenceNode(Optional<Anchor> anchor) {
            return deeper(() -> super.composeSequenceNode(anchor));
        }

        @Override
        protected Node composeMappingNode(Optional<Anchor> anchor) {
            return deeper(() -> super.composeMappingNode(anchor));
        }

        private <T> T deeper(Supplier<T> compose) {
            if (++depth > MAX_DEPTH) {
                throw tooDeep(Origin.line(
                        parser.peekEvent().getStartMark().map(Mark::getLine).orElse(0) + 1));
            }
            T node = compose.get();
            depth--;
            return node;
        }
    }
}
