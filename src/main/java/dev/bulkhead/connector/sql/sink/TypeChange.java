package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.connector.sql.dialect.Alterations;
import dev.bulkhead.connector.sql.dialect.Conversion;
import dev.bulkhead.connector.sql.dialect.Remodeller;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.connector.sql.dialect.WantedColumn;
import dev.bulkhead.model.Column;
import java.sql.SQLException;
import java.util.Optional;

/** Decides what becomes of a target's column whose source has changed its type or collation. */
record TypeChange(Alterations ddl, Remodeller remodeller, WantedColumn before, WantedColumn after) {
    void apply(Column held, boolean expendable, boolean lenient) throws SQLException {
        TargetColumn present = HeldColumns.typeOf(held);
        boolean retypes = retypes(present, lenient);
        boolean recollates = recollates(held);
        if (!retypes && !recollates) {
            return;
        }
        TargetColumn to = retypes ? after.target() : present;
        Optional<String> collation = recollates ? remodeller.collation(after) : Optional.ofNullable(held.collation());
        Conversion.Loss loss = expendable && !lenient ? Conversion.Loss.ALLOWED : Conversion.Loss.FORBIDDEN;
        boolean safe = !recollates && after.exact() && remodeller.includes(to, present);
        remodeller.retype(new Conversion(held, after, to, collation, safe ? Conversion.Loss.IMPOSSIBLE : loss));
    }

    private boolean retypes(TargetColumn present, boolean lenient) {
        TargetColumn wanted = after.target();
        if (wanted.nativeType().equals(before.target().nativeType()) || remodeller.isSameType(present, wanted)) {
            return false;
        }
        // A type that someone has chosen at the target stays for as long as it holds the source's values.
        boolean chosen = !remodeller.isSameType(present, before.target());
        if (remodeller.includes(present, wanted) && (chosen || ddl.areForbidden())) {
            return false;
        }
        if (lenient && !remodeller.includes(wanted, present)) {
            if (!remodeller.includes(present, wanted)) {
                ddl.warn("Column " + present.name() + " stays " + present.nativeType() + ", since "
                        + wanted.nativeType() + " may not hold its values.");
            }
            return false;
        }
        return true;
    }

    private boolean recollates(Column held) {
        Optional<String> present = Optional.ofNullable(held.collation());
        Optional<String> old = remodeller.collation(before);
        Optional<String> wanted = remodeller.collation(after);
        return !wanted.equals(old) && !wanted.equals(present) && (wanted.isPresent() || present.equals(old));
    }
}
