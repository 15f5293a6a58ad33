package dev.bulkhead.connector.mysql.log.ddl;

import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.plugin.TableChangedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import net.sf.jsqlparser.statement.alter.AlterExpression;

/** Reads the statement of an {@link Effect.Alteration}. Keywords sort its clauses; those about columns go to the parser. */
final class Clauses {
    private static final Pattern LOSES_INDEX = Pattern.compile("(DROP|RENAME) (INDEX|KEY|CONSTRAINT) ");
    private static final Pattern ADDS_KEY = Pattern.compile("ADD (CONSTRAINT (\\S+ )?)?PRIMARY KEY ");
    private static final Pattern DROPS_KEY = Pattern.compile("DROP PRIMARY KEY $");
    private static final Pattern SETS_VISIBILITY = Pattern.compile("ALTER (COLUMN )?\\S+ SET (IN)?VISIBLE $");
    private static final Pattern KEY_SUFFIX = Pattern.compile("(\\( \\d+ \\) )?(ASC |DESC )?$");
    private static final Set<String> VERBS = Set.of("ADD", "DROP", "CHANGE", "MODIFY", "RENAME", "ALTER");
    /** After a verb, these are not a column's name. */
    private static final Pattern OTHER_OBJECT = Pattern.compile("(SYSTEM VERSIONING|PERIOD FOR|PARTITION) ");

    private static final Set<String> COLLATING = Set.of("CHARACTER", "CHARSET", "COLLATE");

    private static final int MOST_OPTION_WORDS = 200;
    private static final Pattern DROP_BEHAVIOR = Pattern.compile("(CASCADE|RESTRICT) $");

    private final List<Clause> clauses = new ArrayList<>();

    private Clauses() {}

    static List<Clause> of(Words statement) throws TableChangedException {
        Words rest =
                statement.from(statement.find(Set.of("TABLE", "INDEX")) + 1).pastCondition();
        if (!statement.at(0).key().equals("ALTER")) {
            return List.of(new Clause.DropIndex(rest.at(0).text()));
        }
        Clauses all = new Clauses();
        for (Words clause : rest.from(rest.lengthOfPath()).clauses()) {
            all.read(clause);
        }
        return all.clauses;
    }

    /** Whether a clause that changes no rows still changes what a {@code Lineage} has. */
    static boolean concernsLineage(Words clause) {
        return clause.starts(LOSES_INDEX) || setsCollation(clause);
    }

    private static boolean setsCollation(Words clause) {
        return !VERBS.contains(clause.at(0).key()) && clause.find(COLLATING) < clause.size();
    }

    private void read(Words clause) throws TableChangedException {
        if (clause.starts(LOSES_INDEX)) {
            clauses.add(
                    new Clause.DropIndex(clause.from(2).pastCondition().at(0).text()));
        } else if (clause.starts(DROPS_KEY)) {
            clauses.add(new Clause.DropIndex(CatalogTable.PRIMARY));
        } else if (clause.starts(ADDS_KEY)) {
            readKey(clause);
        } else if (setsCollation(clause)) {
            readCollation(clause);
        } else if (clause.size() > 0 && !Effects.isHarmless(clause) && !clause.starts(SETS_VISIBILITY)) {
            readColumns(clause);
        }
    }

    private void readKey(Words clause) throws TableChangedException {
        int open = clause.find(Set.of("("));
        Words options = clause.from(clause.closing(open) + 1);
        if (clause.find(Set.of("IF")) < open || options.find(Set.of("PARTITION", "PARTITIONING")) < options.size()) {
            throw MaskedClause.notUnderstood();
        }
        List<KeyColumn> parts = new ArrayList<>();
        for (Words part : clause.inside(open).clauses()) {
            if (!part.from(1).starts(KEY_SUFFIX)) {
                throw MaskedClause.notUnderstood();
            }
            parts.add(new KeyColumn(
                    part.at(0).text(),
                    (part.size() > 3 ? "(" + part.at(2).text() + ")" : "")
                            + (part.from(1).hasName("DESC") ? " DESC" : "")));
        }
        clauses.add(new Clause.AddKey(parts));
    }

    /** Table options need no commas between them. */
    private void readCollation(Words clause) throws TableChangedException {
        int start = clause.find(COLLATING);
        int value = start + (clause.at(start).key().equals("CHARACTER") ? 2 : 1);
        value += clause.at(value).key().equals("=") ? 1 : 0;
        Words before = clause.before(clause.at(start - 1).key().equals("DEFAULT") ? start - 1 : start);
        if (clause.size() > MOST_OPTION_WORDS || (before.size() > 0 && !Effects.isHarmless(before))) {
            throw MaskedClause.notUnderstood();
        }
        Optional<String> name = Optional.of(clause.at(value).text());
        clauses.add(
                clause.at(start).key().equals("COLLATE")
                        ? new Clause.SetCollation(Optional.empty(), name)
                        : new Clause.SetCollation(name, Optional.empty()));
        read(clause.from(value + 1));
    }

    private void readColumns(Words clause) throws TableChangedException {
        String verb = clause.at(0).key();
        Words subject = clause.from(clause.at(1).key().equals("COLUMN") ? 2 : 1);
        Words rest = subject.pastCondition();
        boolean conditional = rest.size() < subject.size();
        if (!VERBS.contains(verb) || rest.starts(OTHER_OBJECT)) {
            throw MaskedClause.notUnderstood();
        }
        if (!verb.equals("ADD") || !rest.at(0).key().equals("(")) {
            clauses.add(parse(verb, rest, conditional));
        } else if (rest.closing(0) == rest.size() - 1) {
            for (Words definition : rest.inside(0).clauses()) {
                if (definition
                        .at(0)
                        .key()
                        .matches("PRIMARY|UNIQUE|KEY|INDEX|FULLTEXT|SPATIAL|FOREIGN|CHECK|CONSTRAINT")) {
                    throw MaskedClause.notUnderstood();
                }
                clauses.add(parse(verb, definition, conditional));
            }
        } else {
            throw MaskedClause.notUnderstood();
        }
    }

    private static Clause parse(String verb, Words words, boolean conditional) throws TableChangedException {
        if (verb.equals("DROP") && words.from(1).starts(DROP_BEHAVIOR)) {
            return parse(verb, words.before(1), conditional);
        }
        // Partitioning follows the last clause without a comma, and the parser would pass over it.
        if (words.from(2).find(Set.of("PARTITION", "PARTITIONING")) < words.size() - 2
                || (verb.equals("DROP") && words.size() > 1)) {
            throw MaskedClause.notUnderstood();
        }
        MaskedClause masked = new MaskedClause(verb + " COLUMN", words, verb.equals("CHANGE") ? 2 : 1);
        AlterExpression parsed = masked.parse();
        String column = words.at(0).text();
        return switch (verb) {
            case "ADD" -> new Clause.Add(spec(parsed, masked), conditional);
            case "DROP" -> new Clause.Drop(masked.text(parsed.getColumnName()), conditional);
            case "RENAME" -> new Clause.Rename(column, masked.text(parsed.getColumnName()), conditional);
            case "ALTER" ->
                new Clause.SetDefault(
                        column,
                        parsed.getColumnDropDefaultList() != null
                                ? Literal.NULL
                                : masked.literal(
                                        parsed.getColumnSetDefaultList().get(0).getDefaultValue()),
                        conditional);
            default -> new Clause.Change(column, spec(parsed, masked), conditional);
        };
    }

    private static ColumnSpec spec(AlterExpression parsed, MaskedClause masked) throws TableChangedException {
        return ColumnSpec.of(parsed.getColDataTypeList().get(0), masked);
    }
}
