package dev.bulkhead.connector.postgres.catalog;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.Operand;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Kind;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Compares a column with literals that have no type, and so take the column's without its limits. A cast would cut or
 * round them.
 */
public record PgOperand(String sql, Kind kind, String cast, boolean mayBeBlind) implements Operand {
    private static final Pattern WHOLE_NUMBER = Pattern.compile("-?\\d+");
    private static final Pattern UUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    public static Operand of(Column column, Description description) {
        Kind kind = column.type().kind();
        String name = Pg.quote(column.name());
        boolean ordinary = description.ordinary().contains(column.name());
        // A domain over an enum has no operators, and this is the way to its base type that needs no name.
        String sql = description.wrappedEnums().contains(column.name()) ? "COALESCE(" + name + ", NULL)" : name;
        // Without a cast, the server cannot read a composite value.
        String cast = kind == Kind.OTHER && !ordinary ? "::" + column.nativeType() : "";
        boolean mayBeBlind = (!ordinary || column.collation() != null) && (kind.isText() || kind == Kind.OTHER);
        return new PgOperand(sql, kind, cast, mayBeBlind);
    }

    @Override
    public boolean admits(String value) {
        if (kind.isInteger()) {
            return WHOLE_NUMBER.matcher(value).matches();
        }
        return kind == Kind.UUID ? UUID.matcher(value).matches() : value.indexOf('\0') < 0;
    }

    /** A bare number may lie beyond the column's range. */
    @Override
    public String value(String value) {
        return kind.isInteger() ? value : Pg.literal(value) + cast;
    }

    /** Only the type's own output is sure to be what was read: a cast to text may spell a value otherwise. */
    @Override
    public Optional<Operand> exact() {
        String text = kind == Kind.CHAR ? sql + "::bpchar" : "format('%s', " + sql + ")";
        return mayBeBlind
                ? Optional.of(new PgOperand("(" + text + " COLLATE \"C\")", Kind.VARCHAR, "", false))
                : Optional.empty();
    }
}
