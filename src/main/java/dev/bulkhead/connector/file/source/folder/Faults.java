package dev.bulkhead.connector.file.source.folder;

import dev.bulkhead.model.ErrorChain;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.storage.FileChangedException;
import java.io.EOFException;
import java.util.Optional;
import java.util.zip.ZipException;

/** Says what is wrong with a file, and where. */
public final class Faults {

    /** Reads a file. */
    public interface Work<T> {
        T run() throws Exception;
    }

    private Faults() {}

    public static String place(DataFile file, long line) {
        return file.label() + ", line " + line;
    }

    public static Refusal ofLine(DataFile file, long line, String fault) {
        return new Refusal(
                Scope.ROW,
                place(file, line) + " " + fault,
                file.format() == Format.CSV
                        ? "Mend the line, or set source.separator, source.quote or source.skip_lines if the file is misread."
                                + " With dead_letters.enabled, such lines are set aside"
                        : "Mend the line. With dead_letters.enabled, such lines are set aside");
    }

    public static Refusal ofValue(DataFile file, long line, String column, String fault, String hint) {
        return new Refusal(Scope.ROW, place(file, line) + ": column " + column + " " + fault, hint).in(column);
    }

    /** It quotes no value, since a table's failure is shown even where those are withheld. */
    public static Refusal ambiguous(DataFile file, long line, String column, boolean dated) {
        return Refusal.ofTable(
                place(file, line) + ": column " + column + " is ambiguous, because nothing in the file shows "
                        + (dated
                                ? "whether a date like 01/02/2024 starts with its day or its month; source.date_order settles it"
                                : "whether a number like 1.234 or 1,234 has decimals or thousands; source.decimal_separator settles it"),
                (dated
                                ? "Set source.date_order to DMY or MDY, or give a source.date_format"
                                : "Set source.decimal_separator to \".\" or \",\"")
                        + ". To keep the values as they are, give the column the type text in source.columns");
    }

    public static void stopIf(boolean cancelled) {
        if (cancelled) {
            throw new Refusal(Scope.TRANSIENT, "reading was cancelled", "Run the job again");
        }
    }

    /** Names the file if it turns out to be damaged. */
    public static <T> T in(DataFile file, Work<T> work) throws Exception {
        try {
            return work.run();
        } catch (ZipException | EOFException damage) {
            throw new Refusal(
                    Scope.TABLE,
                    file.label() + " is damaged or cut short: " + damage.getMessage(),
                    "Replace the file with a whole one",
                    damage);
        }
    }

    /** The change of a file that has caused the error, if one has. */
    public static Optional<String> change(Throwable error) {
        return ErrorChain.find(error, FileChangedException.class).map(change -> String.valueOf(change.getMessage()));
    }
}
