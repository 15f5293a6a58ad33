package dev.bulkhead.connector.file.source;

import dev.bulkhead.connector.file.source.folder.FileSourceOptions;
import dev.bulkhead.connector.file.source.folder.Settings;
import dev.bulkhead.connector.file.source.folder.Stillness;
import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.model.Glob;
import dev.bulkhead.model.Scope;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.storage.StoreErrors;
import dev.bulkhead.storage.StoreOptions;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** The source side of the {@code file} connector, for one job. */
public final class FileSources {

    public static final OptionRules RULES = FileSourceOptions.RULES;

    private final Options options;

    private FileSources(Options options) {
        this.options = options;
    }

    /** Touches nothing, and fails as {@link #check} does. */
    public static FileSources of(Options options) {
        check(options);
        return new FileSources(options);
    }

    /** Throws an {@link IllegalArgumentException} for a mistake that the options' rules do not find. */
    public static void check(Options options) {
        List<Options> entries = options.find(FileSourceOptions.FILES).orElse(List.of());
        options.find(FileSourceOptions.PATH).ifPresent(path -> StoreOptions.check(path, options));
        options.find(FileSourceOptions.BACKUP_PATH).ifPresent(path -> StoreOptions.check(path, options));
        new Settings(List.of(options)).check();
        for (Options entry : entries) {
            String table = entry.get(FileSourceOptions.TABLE);
            Optional<String> path = entry.find(FileSourceOptions.OWN_PATH);
            if (path.isEmpty() && !options.isGiven(FileSourceOptions.PATH)) {
                throw new IllegalArgumentException("path is required, since the files of " + table + " have none");
            } else if (path.isPresent() && !Glob.of(table).wildcards().isEmpty()) {
                throw new IllegalArgumentException(
                        "an entry of files that has a path names one table, and not " + table);
            }
            path.ifPresent(own -> StoreOptions.check(own, options));
            new Settings(List.of(entry, options)).check();
        }
    }

    public Source source(Warnings warnings) throws IOException {
        return FileSource.open(new Intake(options, warnings, false));
    }

    public ChangeLog log(Warnings warnings) throws IOException {
        return new FileLog(new Intake(options, warnings, true));
    }

    public static Diagnosis diagnose(Exception error) {
        return error instanceof Stillness.StillWritten
                ? new Diagnosis(
                        Scope.TRANSIENT,
                        true,
                        null,
                        String.valueOf(error.getMessage()),
                        "Let its writer finish, or have it write under a name that starts with _ and then rename the file")
                : StoreErrors.diagnose(error);
    }
}
