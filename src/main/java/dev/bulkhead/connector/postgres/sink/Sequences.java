package dev.bulkhead.connector.postgres.sink;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.TablePath;
import java.util.OptionalLong;

/** Writes the statements that give a column its sequence, and that set a sequence past the column's values. */
final class Sequences {

    private static final String DISOWN_SHARED = """
            DECLARE shared regclass; BEGIN FOR shared IN
              SELECT DISTINCT own.objid::regclass FROM pg_depend own JOIN pg_sequence ON seqrelid = own.objid
                JOIN pg_depend used ON used.refclassid = own.classid AND used.refobjid = own.objid AND used.classid = 'pg_attrdef'::regclass
                JOIN pg_attrdef d ON d.oid = used.objid AND d.adrelid <> own.refobjid
              WHERE own.refclassid = 'pg_class'::regclass AND own.refobjid = to_regclass(%s) AND own.deptype = 'a'
            LOOP EXECUTE 'ALTER SEQUENCE ' || shared || ' OWNED BY NONE'; END LOOP; END""";

    private Sequences() {}

    /** Lets the table's sequences outlive it if other tables draw on them, as its heirs do. */
    static String disownShared(TablePath table) {
        return "DO " + Pg.literal(DISOWN_SHARED.formatted(Pg.literal(Pg.quote(table))));
    }

    /** A query for the statement that lets a column's own sequence count beyond the type that the column used to have. */
    static String widenings(TablePath table, String column) {
        return "SELECT format('ALTER SEQUENCE %s AS bigint NO MAXVALUE', seqrelid::regclass) FROM pg_sequence"
                + " WHERE seqincrement > 0 AND seqmax IN (32767, 2147483647) AND seqrelid = pg_get_serial_sequence("
                + Pg.literal(Pg.quote(table)) + ", " + Pg.literal(column) + ")::regclass";
    }

    /** Never moves the sequence back: other tables may draw on it too. */
    static String advance(String sequence, TablePath table, String column, OptionalLong sourceLast) {
        String rest = "(" + Pg.quote(column) + "), " + (sourceLast.isPresent() ? sourceLast.getAsLong() : "NULL")
                + ")::numeric FROM " + Pg.quote(table) + ")";
        return "SELECT setval(seqrelid, reached::int8) FROM pg_sequence, LATERAL (SELECT CASE WHEN seqincrement > 0 THEN (SELECT greatest(max"
                + rest
                + " ELSE (SELECT least(min" + rest + " END AS reached) copied WHERE seqrelid = " + sequence
                + " AND (reached - coalesce(pg_sequence_last_value(seqrelid), seqstart)) * seqincrement >= 0";
    }

    /** {@code options} are the sequence's settings; an identity needs a column that is an integer and NOT NULL. */
    static String attach(
            TablePath sequence,
            Generator.Counter counter,
            String options,
            boolean canBeIdentity,
            TablePath table,
            String column) {
        String alter = "ALTER TABLE " + Pg.quote(table) + " ALTER " + Pg.quote(column);
        Generator.Counter.Style style = counter.style();
        boolean always = style == Generator.Counter.Style.IDENTITY_ALWAYS;
        String create;
        if (canBeIdentity && counter.isIdentity()) {
            create = alter + " ADD GENERATED " + (always ? "ALWAYS" : "BY DEFAULT") + " AS IDENTITY (SEQUENCE NAME "
                    + Pg.quote(sequence) + " " + options + ")";
        } else {
            create = "CREATE SEQUENCE IF NOT EXISTS " + Pg.quote(sequence) + " " + options + "; " + alter
                    + " SET DEFAULT nextval(" + Pg.regclass(sequence) + ")"
                    + (style == Generator.Counter.Style.SHARED_SEQUENCE
                            ? ""
                            : "; ALTER SEQUENCE " + Pg.quote(sequence) + " OWNED BY " + Pg.quote(table) + "."
                                    + Pg.quote(column));
        }
        return create + "; " + advance(Pg.regclass(sequence), table, column, counter.last());
    }
}
