package dev.bulkhead.connector.file.source.value;

import dev.bulkhead.connector.file.source.folder.Names;
import dev.bulkhead.connector.file.source.text.Row;
import java.util.Optional;

/** What the values of one column of one file show: which kinds hold them, and how they are to be read. */
public final class Evidence {

    private final Spellings spellings;
    private final boolean typed;
    private int first = Kinds.ANY;
    private int second = Kinds.ANY;
    private long onlyFirst;
    private long onlySecond;
    private boolean dated;
    private long doubtfulLine;
    private boolean doubtfulPoint;
    private long values;
    private long spoilingLine;

    /** @param typed whether it has a type already, so that a value which is only text does not make the others so */
    public Evidence(Spellings spellings, boolean typed) {
        this.spellings = spellings;
        this.typed = typed;
    }

    public void add(Row row, int place) {
        if (row.isBlank(place)) {
            return;
        }
        values++;
        Row.Form form = row.forms[place];
        int others =
                form == Row.Form.TEXT ? Kinds.TEXT : form == Row.Form.NESTED ? Kinds.JSON : Kinds.TEXT | Kinds.JSON;
        if (form == Row.Form.NESTED || (!typed && ((first | second) & ~(Kinds.TEXT | Kinds.JSON)) == 0)) {
            narrow(others, others);
            return;
        }
        int plain = Plain.kinds(row.bytes, row.starts[place], row.ends[place]);
        boolean pointed =
                form == Row.Form.TEXT && plain == (Kinds.DECIMAL | Kinds.DOUBLE) && !spellings.settlesNumbers();
        if (plain == 0 || spellings.overrides(plain, row, place) || (pointed && onlyFirst == 0)) {
            weigh(Names.tidy(row.text(place)), form, others, row.line);
        } else {
            int kinds = form == Row.Form.STRING ? plain & ~(Kinds.NUMBERS | Kinds.BOOLEAN) : plain;
            narrow(kinds | others, pointed ? others : kinds | others);
        }
    }

    private void weigh(String text, Row.Form form, int others, long line) {
        Value one = spellings.read(text, form, Reading.FIRST);
        Value other = spellings.read(text, form, Reading.SECOND);
        narrow(one.kinds() | others, other.kinds() | others);
        if (one.isNone()
                && other.isNone()
                && !typed
                && values > 2
                && !text.chars().allMatch(Character::isDigit)) {
            spoilingLine = line;
        }
        if (one.equals(other)) {
            return;
        }
        dated = ((one.kinds() | other.kinds()) & Kinds.DATED) != 0;
        if (other.isNone()) {
            onlyFirst++;
        } else if (one.isNone()) {
            onlySecond++;
        } else if (doubtfulLine == 0) {
            doubtfulLine = line;
            doubtfulPoint = text.contains(".");
        }
    }

    private void narrow(int byFirst, int bySecond) {
        first &= byFirst;
        second &= bySecond;
    }

    public int kinds(Reading reading) {
        return reading == Reading.FIRST ? first : second;
    }

    /** The reading that some value needs, unless another needs the other. */
    public Optional<Reading> shown() {
        return (onlyFirst > 0) == (onlySecond > 0) ? Optional.empty() : Optional.of(likelier());
    }

    public Reading likelier() {
        return onlySecond > onlyFirst ? Reading.SECOND : Reading.FIRST;
    }

    public boolean isMixed() {
        return onlyFirst > 0 && onlySecond > 0;
    }

    /** Whether the values that depend on the reading are dates, rather than numbers. */
    public boolean isDated() {
        return dated;
    }

    /** The first line whose value each reading takes for something else; 0 if there is none. */
    public long doubtfulLine() {
        return doubtfulLine;
    }

    /** The line whose value has made text of several numbers or dates before it; 0 if there is none. */
    public long spoilingLine() {
        return spoilingLine;
    }

    /** Whether that value is like {@code 1.234}, rather than like {@code 1,234}. */
    public boolean isDoubtfulPoint() {
        return doubtfulPoint && !dated;
    }
}
