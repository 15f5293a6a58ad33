package dev.bulkhead.connector.file.source;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.bulkhead.connector.file.source.folder.Names;
import dev.bulkhead.connector.file.source.text.Row;
import dev.bulkhead.connector.file.source.value.Kinds;
import dev.bulkhead.connector.file.source.value.Plain;
import dev.bulkhead.connector.file.source.value.Reading;
import dev.bulkhead.connector.file.source.value.Regional;
import dev.bulkhead.connector.file.source.value.Spellings;
import dev.bulkhead.connector.file.source.value.Trait;
import dev.bulkhead.connector.file.source.value.Utf8;
import dev.bulkhead.connector.file.source.value.Value;
import dev.bulkhead.connector.generate.Literals;
import dev.bulkhead.json.Json;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Kind;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Writes one column's values from one text file into batches. Those that are {@link Plain} are only checked and copied. */
final class Cell {

    /** How writing a value has ended. */
    enum Result {
        WRITTEN,
        /** It needs one, as a part of the key. */
        MISSING,
        UNREADABLE,
        /** It is not of the column's type, however it is read. */
        MISFIT,
        /** It shows another reading than the values that were surveyed, or could. */
        OTHER_READING
    }

    private static final Map<String, String> TRUTHS =
            Map.of("t", "true", "y", "true", "1", "true", "f", "false", "n", "false", "0", "false");

    final Column column;

    /** Among the file's columns; negative if it has no such one. */
    final int place;

    private final Kind kind;
    private final int bit;
    private final boolean text;
    private final boolean required;
    private final boolean exact;
    private final boolean lenient;
    private final Spellings spellings;
    private final Reading reading;
    private final Regional regional;
    private final Row respelled = new Row();
    private boolean settled;
    private boolean unseen;

    Cell(Column column, int place, Trait trait, Haul haul, Spellings spellings) {
        this.column = column;
        this.place = place;
        this.kind = column.type().kind();
        this.bit = Kinds.of(kind);
        this.exact = trait.stated().map(Column::type).equals(Optional.of(column.type()));
        this.text = kind.isText() || (exact && kind != Kind.BOOLEAN && kind != Kind.JSON);
        this.required = column.nullability() == Column.Nullability.NOT_NULL;
        this.unseen = haul.isUnseen(column);
        // A type that the job file gives takes whatever it can hold.
        this.lenient = haul.isDeclared(column) || !Kinds.isInferred(column.type());
        this.spellings = spellings;
        this.reading = trait.reading();
        this.regional = new Regional(kind, spellings, reading);
        this.settled = haul.isThorough() || trait.settled() || (kind.isNumber() && spellings.settlesNumbers());
    }

    /** Adds the value, and a tab. */
    Result write(Row row, Batch batch) {
        if (row.isNull(place) || (!text && kind != Kind.JSON && row.isBlank(place))) {
            Utf8.putNull(batch);
            return required ? Result.MISSING : Result.WRITTEN;
        }
        if (unseen && !row.isBlank(place)) {
            unseen = false;
            if (!spellings
                            .read(Names.tidy(row.text(place)), row.forms[place], reading)
                            .isNone()
                    && text) {
                return Result.MISFIT;
            }
        }
        if (text) {
            return Utf8.put(row, place, batch) ? Result.WRITTEN : Result.UNREADABLE;
        }
        return kind != Kind.JSON && (copy(row, batch) || rewrite(row, batch))
                ? Result.WRITTEN
                : respell(row.text(place), row.forms[place], batch);
    }

    private boolean copy(Row row, Batch batch) {
        int from = row.starts[place];
        int to = row.ends[place];
        int kinds = Plain.kinds(row.bytes, from, to);
        // A point may group thousands.
        boolean sure = (kinds & (Kinds.DECIMAL | Kinds.BIGINT)) != Kinds.DECIMAL
                || (settled && reading == Reading.FIRST)
                || row.forms[place] == Row.Form.LITERAL;
        return sure
                && (kinds & bit) != 0
                && !spellings.overrides(kinds, row, place)
                && put(kinds, row.bytes, from, to, batch);
    }

    private boolean rewrite(Row row, Batch batch) {
        int length = row.forms[place] == Row.Form.LITERAL
                ? 0
                : regional.rewrite(row.bytes, row.starts[place], row.ends[place], settled);
        int kinds = length == 0 ? 0 : Plain.kinds(regional.plain, 0, length);
        return (kinds & bit) != 0 && put(kinds, regional.plain, 0, length, batch);
    }

    /** Returns false for a number with more digits than the type's. */
    private boolean put(int kinds, byte[] plain, int from, int to, Batch batch) {
        DataType type = column.type();
        if (type.size() > 0 && (kinds & Kinds.DECIMAL) != 0) {
            int first = plain[from] == '-' ? from + 1 : from;
            int point = Plain.digits(plain, first, to);
            if (point - first > type.size() - type.scale() || to - point - 1 > type.scale()) {
                return false;
            }
        }
        Utf8.putPlain(kind, plain, from, to, batch);
        return true;
    }

    private Result respell(String given, Row.Form form, Batch batch) {
        Optional<String> spelled;
        if (kind == Kind.JSON) {
            spelled = form == Row.Form.STRING
                    ? Optional.of(
                            '"' + new String(JsonStringEncoder.getInstance().quoteAsString(given)) + '"')
                    : Optional.of(given)
                            .filter(any -> exact
                                    || form == Row.Form.NESTED
                                    || Json.compact(given).isPresent());
        } else {
            String bare = Names.tidy(given);
            // Where the column has numbers, a string may hold one as well.
            Row.Form written = form == Row.Form.STRING ? Row.Form.TEXT : form;
            Value value = spellings.read(bare, written, reading);
            spelled = fit(value, kind.isBytes() ? given : bare);
            if (!settled || spelled.isEmpty()) {
                Value other = spellings.read(bare, written, reading.other());
                if (!other.isNone() && !other.equals(value)) {
                    return Result.OTHER_READING;
                }
                settled |= !other.equals(value);
            }
        }
        if (spelled.isEmpty()) {
            return Result.MISFIT;
        }
        char[] letters = spelled.get().toCharArray();
        respelled.begin(0);
        respelled.add(form, letters, 0, letters.length);
        return Utf8.put(respelled, 0, batch) ? Result.WRITTEN : Result.UNREADABLE;
    }

    private Optional<String> fit(Value value, String given) {
        boolean isDay = (value.kinds() & Kinds.DATE) != 0;
        String spelled = isDay && (kind == Kind.TIMESTAMP || kind == Kind.INSTANT)
                ? value.spelled() + " 00:00:00"
                : value.spelled();
        if ((value.kinds() & bit) != 0 && column.type().size() == 0) {
            return Optional.of(spelled);
        } else if (!lenient) {
            return Optional.empty();
        } else if (value.kinds() == Kinds.DOUBLE
                && kind == Kind.REAL
                && !Character.isDigit(spelled.charAt(spelled.length() - 1))) {
            return Optional.of(spelled);
        }
        int family = kind.isNumber() ? Kinds.NUMBERS : kind.isDated() ? Kinds.DATED : 0;
        String literal = (value.kinds() & family) != 0 ? spelled : given;
        try {
            return Optional.of(Literals.spell(
                    column.type(),
                    kind == Kind.BOOLEAN ? TRUTHS.getOrDefault(literal.toLowerCase(Locale.ROOT), literal) : literal));
        } catch (IllegalArgumentException misfit) {
            return Optional.empty();
        }
    }
}
