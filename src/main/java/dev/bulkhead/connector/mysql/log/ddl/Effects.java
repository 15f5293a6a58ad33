package dev.bulkhead.connector.mysql.log.ddl;

import dev.bulkhead.model.TablePath;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells a statement's {@link Effect} by its keywords. Whatever is not known to be harmless is not. */
public final class Effects {

    private static final Effect NONE = new Effect.Harmless(Set.of());

    private static final Set<String> OBJECTS = Set.of(
            ("TABLE TABLES SEQUENCE DATABASE SCHEMA INDEX TEMPORARY VIEW TRIGGER PROCEDURE FUNCTION PACKAGE LIBRARY EVENT"
                            + " USER ROLE SERVER TABLESPACE LOGFILE REFERENCE INSTANCE")
                    .split(" ", -1));

    private static final Pattern RENAMES_TABLE = Pattern.compile("RENAME (?!COLUMN |INDEX |KEY )");
    private static final Pattern HARMLESS_CLAUSE = Pattern.compile(String.join(
            "|",
            "ADD (CONSTRAINT (IF NOT EXISTS )?(\\S+ )?)?(INDEX|KEY|UNIQUE|FULLTEXT|SPATIAL|FOREIGN|CHECK) ",
            "(DROP|RENAME|ALTER) (INDEX|KEY|FOREIGN|CHECK|CONSTRAINT) ",
            "(ADD|ANALYZE|CHECK|OPTIMIZE|REBUILD|COALESCE) PARTITION ",
            "(ENABLE|DISABLE) KEYS ",
            "(ALGORITHM|LOCK|COMMENT|AUTO_INCREMENT|FORCE|ROW_FORMAT|KEY_BLOCK_SIZE|STATS_\\w+) ",
            "ENGINE (= )?INNODB "));

    /** These may follow another clause without a comma, and lose rows. */
    private static final Set<String> TRAILING = Set.of("ENGINE", "VERSIONING");

    /** Rows may have shared a key until it was added again. */
    private static final String PRIMARY = "PRIMARY";

    private Effects() {}

    public static Effect of(LoggedStatement statement) {
        Words words = statement.words();
        String database = statement.database();
        return switch (words.at(0).key()) {
            case "BEGIN" -> Effect.Bound.BEGIN;
            case "COMMIT" -> Effect.Bound.COMMIT;
            case "ROLLBACK" ->
                words.size() == 1
                        ? Effect.Bound.ROLLBACK
                        : new Effect.RollbackTo(words.at(words.size() - 1).text());
            case "SAVEPOINT" -> new Effect.Savepoint(words.at(1).text());
            case "XA" -> xa(words.at(1).key(), statement.sql());
            case "GRANT", "REVOKE", "ANALYZE", "OPTIMIZE", "FLUSH", "RELEASE", "INSTALL", "UNINSTALL", "" -> NONE;
            case "SET" -> Set.of("PASSWORD", "DEFAULT").contains(words.at(1).key()) ? NONE : write(words, database);
            case "TRUNCATE" -> {
                TablePath table =
                        words.from(words.at(1).key().equals("TABLE") ? 2 : 1).path(database);
                yield statement.plain() && statement.legible()
                        ? new Effect.Truncation(table)
                        : new Effect.Redefinition(Set.of(table), "TRUNCATE");
            }
            case "REPAIR" -> new Effect.Redefinition(words.paths(database), "REPAIR TABLE");
            case "CREATE", "ALTER", "DROP", "RENAME" -> definition(statement, words);
            default -> write(words, database);
        };
    }

    private static Effect write(Words words, String database) {
        return new Effect.Write(words.paths(database));
    }

    private static Effect xa(String verb, String sql) {
        return switch (verb) {
            case "START", "BEGIN" -> Effect.Bound.BEGIN;
            case "COMMIT", "ROLLBACK" ->
                new Effect.XaDecision(
                        sql.substring(sql.indexOf(verb) + verb.length()).strip().toLowerCase(Locale.ROOT),
                        verb.equals("COMMIT"));
            default -> NONE;
        };
    }

    private static Effect definition(LoggedStatement statement, Words words) {
        String database = statement.database();
        String verb = words.at(0).key();
        int place = words.find(OBJECTS);
        Words rest = words.from(place + 1).pastCondition();
        boolean replaces = words.at(1).key().equals("OR");
        return switch (words.at(place).key()) {
            case "" -> new Effect.Redefinition(words.paths(database), verb);
            case "DATABASE", "SCHEMA" ->
                verb.equals("DROP") || replaces
                        ? new Effect.DatabaseDrop(rest.at(0).text())
                        : NONE;
            case "INDEX" -> {
                TablePath table = rest.from(rest.find(Set.of("ON")) + 1).path(database);
                yield verb.equals("DROP") || replaces ? traced(statement, table) : new Effect.Harmless(Set.of(table));
            }
            case "TABLE", "TABLES", "SEQUENCE" ->
                switch (verb) {
                    case "CREATE" ->
                        replaces
                                ? new Effect.Redefinition(Set.of(rest.path(database)), "CREATE OR REPLACE TABLE")
                                : new Effect.Harmless(Set.of(rest.path(database)));
                    case "ALTER" -> alteration(rest, words.find(Set.of("IGNORE")) < place, statement);
                    default -> new Effect.Redefinition(rest.paths(database), verb + " TABLE", moves(rest, database));
                };
            default -> NONE;
        };
    }

    private static List<Effect.Move> moves(Words list, String database) {
        return list.clauses().stream()
                .map(clause -> new Effect.Move(
                        clause.path(database),
                        Optional.of(clause.from(clause.find(Set.of("TO")) + 1))
                                .filter(name -> name.size() > 0)
                                .map(name -> name.path(database))))
                .toList();
    }

    /** With {@code IGNORE}, a new unique index deletes rows. */
    private static Effect alteration(Words words, boolean ignores, LoggedStatement statement) {
        String database = statement.database();
        TablePath table = words.path(database);
        List<Words> clauses = words.from(words.lengthOfPath()).clauses();
        if (!ignores && clauses.stream().allMatch(clause -> isHarmless(clause) && !Clauses.concernsLineage(clause))) {
            return new Effect.Harmless(Set.of(table));
        }
        Set<TablePath> tables = new HashSet<>(Set.of(table));
        List<Effect.Move> moves = new ArrayList<>();
        boolean traceable = !ignores;
        for (Words clause : clauses) {
            if (clause.starts(RENAMES_TABLE)) {
                Words name = clause.from(clause.at(1).key().matches("TO|AS|=") ? 2 : 1);
                moves.add(new Effect.Move(table, Optional.of(name.path(database))));
            }
            if (clause.starts(RENAMES_TABLE) || clause.find(Set.of("TABLE")) < clause.size()) {
                tables.addAll(clause.paths(database));
                traceable = false;
            }
            traceable &= !clause.at(1).key().equals("PARTITION") || isHarmless(clause);
        }
        return traceable ? traced(statement, table) : new Effect.Redefinition(tables, "ALTER TABLE", moves);
    }

    private static Effect traced(LoggedStatement statement, TablePath table) {
        return statement.plain() && statement.legible()
                ? new Effect.Alteration(table)
                : new Effect.Redefinition(Set.of(table), "ALTER TABLE");
    }

    /** Whether a clause of ALTER TABLE leaves all rows and columns as they are. */
    static boolean isHarmless(Words clause) {
        Words tail = clause.from(1);
        boolean aboutPartitions = clause.at(1).key().equals("PARTITION");
        return clause.starts(HARMLESS_CLAUSE)
                && !clause.hasName(PRIMARY)
                && (aboutPartitions || tail.find(TRAILING) == tail.size());
    }
}
