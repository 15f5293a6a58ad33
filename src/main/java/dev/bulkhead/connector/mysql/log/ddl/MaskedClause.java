package dev.bulkhead.connector.mysql.log.ddl;

import dev.bulkhead.plugin.TableChangedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.sf.jsqlparser.JSQLParserException;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.statement.alter.Alter;
import net.sf.jsqlparser.statement.alter.AlterExpression;

/**
 * A clause as the parser gets it, with numbers in the place of names, strings and expressions. The parser then needs to know
 * neither the session's quoting nor which words MySQL reserves, and meets no nesting that could make it slow.
 */
public final class MaskedClause {
    private static final int MOST_WORDS = 10_000;
    private static final int MOST_MILLIS = 5000;
    private static final Set<String> BEFORE_EXPRESSION = Set.of("DEFAULT", "CHECK", "AS");
    private static final Set<String> BEFORE_NAME = Set.of("AFTER", "TO");
    private static final Set<String> BEFORE_CHARSET = Set.of("COLLATE", "CHARSET", "SET");
    private static final Set<String> UNICODE = Set.of("N", "_UTF8", "_UTF8MB3", "_UTF8MB4");
    private static final Pattern NUMBER = Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)(e[-+]?\\d{1,3})?");
    private static final Pattern DIGITS = Pattern.compile("([xb])'(\\p{XDigit}*)'|0([xb])(\\p{XDigit}+)");
    private static final Pattern NOW =
            Pattern.compile("(?:current_timestamp|now|localtime|localtimestamp)(?: ?\\( ?(\\d?) ?\\))?");

    private final List<String> texts = new ArrayList<>();
    private final StringBuilder sql = new StringBuilder("ALTER TABLE t ");

    /** The words follow the head, and the first few of them are names. */
    MaskedClause(String head, Words words, int names) throws TableChangedException {
        if (words.size() > MOST_WORDS) {
            throw notUnderstood();
        }
        sql.append(head);
        int depth = 0;
        for (int at = 0; at < words.size(); at++) {
            Words.Word word = words.at(at);
            String before = at > names ? words.at(at - 1).key() : "";
            depth += word.key().equals("(") ? 1 : word.key().equals(")") ? -1 : 0;
            if (word.key().equals("(") && BEFORE_EXPRESSION.contains(before)) {
                at = words.closing(at);
                depth--;
                sql.append(" (0)");
            } else if (depth > 2) {
                throw notUnderstood();
            } else if (at < names
                    || (word.isName()
                            && BEFORE_NAME.contains(before)
                            && !word.key().equals("TO"))) {
                sql.append(mask(word, '`'));
                // A name is no keyword, whatever it is.
                names = Math.max(names, at + 1);
            } else if (!UNICODE.contains(word.key()) || words.at(at + 1).sort() != Words.Sort.STRING) {
                sql.append(spell(word, words.at(at - 1), before));
            }
        }
    }

    private String spell(Words.Word word, Words.Word previous, String before) {
        // The parser does not know that a DEC may be unsigned.
        String text = word.key().equals("DEC") ? "DECIMAL" : word.text();
        if (word.sort() == Words.Sort.STRING && before.matches("[XB]") && text.matches("\\p{XDigit}*")) {
            return "'" + text + "'";
        }
        if (word.key().isEmpty() && !(BEFORE_CHARSET.contains(before) && text.matches("\\w+"))) {
            return mask(word, word.isName() ? '`' : '\'');
        }
        boolean inNumber = text.equals(".")
                ? before.matches("\\d+")
                : (previous.key().matches("[-+.]") && Character.isDigit(text.charAt(0)))
                        || (text.matches("[-+]") && before.matches("\\d+E"));
        return inNumber ? text : " " + text;
    }

    private String mask(Words.Word word, char quote) {
        texts.add(word.text());
        return " " + quote + (texts.size() - 1) + quote;
    }

    public static TableChangedException notUnderstood() {
        return new TableChangedException("an ALTER TABLE was run on it that has a clause which is not understood");
    }

    AlterExpression parse() throws TableChangedException {
        try {
            if (CCJSqlParserUtil.parse(
                                    sql.toString(),
                                    parser -> parser.withAllowComplexParsing(false)
                                            .withTimeOut(MOST_MILLIS))
                            instanceof Alter alter
                    && alter.getAlterExpressions().size() == 1) {
                return alter.getAlterExpressions().get(0);
            }
            throw notUnderstood();
        } catch (JSQLParserException unparsed) {
            throw notUnderstood();
        }
    }

    /** The name or string that a part of the parser's answer stands for. */
    String text(String masked) throws TableChangedException {
        if (!masked.matches("(['`])\\d+\\1")) {
            throw notUnderstood();
        }
        return texts.get(Integer.parseInt(masked, 1, masked.length() - 1, 10));
    }

    Literal literal(String masked) throws TableChangedException {
        String value = masked.strip().toLowerCase(Locale.ROOT);
        Matcher digits = DIGITS.matcher(value);
        Matcher now = NOW.matcher(value);
        if (digits.matches()) {
            int base = digits.group(1) == null ? 3 : 1;
            return new Literal(
                    digits.group(base).equals("x") ? Literal.Sort.HEX : Literal.Sort.BITS, digits.group(base + 1));
        } else if (now.matches()) {
            return new Literal(Literal.Sort.NOW, now.group(1) == null ? "" : now.group(1));
        } else if (NUMBER.matcher(value).matches()) {
            return new Literal(Literal.Sort.NUMBER, value);
        } else if (value.matches("'\\d+'")) {
            return new Literal(Literal.Sort.STRING, text(value));
        }
        return switch (value) {
            case "null" -> Literal.NULL;
            case "true" -> new Literal(Literal.Sort.NUMBER, "1");
            case "false" -> new Literal(Literal.Sort.NUMBER, "0");
            default -> new Literal(Literal.Sort.EXPRESSION, "");
        };
    }
}
