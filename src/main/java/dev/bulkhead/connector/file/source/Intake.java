package dev.bulkhead.connector.file.source;

import dev.bulkhead.connector.file.source.folder.FileSourceOptions;
import dev.bulkhead.connector.file.source.folder.Folder;
import dev.bulkhead.connector.file.source.folder.Settings;
import dev.bulkhead.connector.file.source.folder.Stillness;
import dev.bulkhead.model.Scope;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.option.Options;
import dev.bulkhead.plugin.DataSaveMode;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.End;
import dev.bulkhead.plugin.Inbox;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.Note;
import dev.bulkhead.plugin.SchemaSaveMode;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.Warnings;
import java.io.IOException;
import java.lang.annotation.Target;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One try's dealings with a folder: what it has last seen there, and each table's account. Any thread may call it. */
final class Intake implements Inbox, AutoCloseable {

    private final Options options;
    private final Warnings warnings;
    private final boolean follows;
    private final Folder folder;
    private final End.Server server;
    private final Stillness stillness;
    private final Map<TablePath, Account> accounts = new ConcurrentHashMap<>();
    private volatile Optional<Journal> journal = Optional.empty();
    private volatile Optional<Folder.Listing> last = Optional.empty();
    private @Nullable Disposal disposal;

    /** @param follows whether it is for a streaming job */
    Intake(Options options, Warnings warnings, boolean follows) throws IOException {
        this.options = options;
        this.warnings = warnings;
        this.follows = follows;
        this.folder = new Folder(options, keepsReceipts());
        this.stillness = new Stillness(options.get(FileSourceOptions.SETTLE_TIME), keepsReceipts());
        this.server = folder.server();
    }

    /** A folder that was there before may well come back. */
    Folder.Listing look() throws IOException {
        Folder.Listing listing = folder.list(last.isEmpty() ? Scope.FATAL : Scope.SHARED);
        if (last.isEmpty() && !listing.strays().isEmpty()) {
            warnings.warn("Files like " + String.join(", ", listing.strays())
                    + " are not read, since their extensions tell no format. Set source.format if they hold rows.");
        }
        last = Optional.of(listing);
        return listing;
    }

    /** These tables, and those whose files have all gone since they were read. */
    List<Source.Listed> withKnown(Set<TablePath> tables) {
        return Stream.concat(
                        tables.stream(),
                        accounts.values().stream()
                                .filter(account -> account.schema().isPresent())
                                .map(Account::table))
                .distinct()
                .map(table -> new Source.Listed(table, false))
                .toList();
    }

    @Override
    public boolean isEmptied() {
        return options.get(FileSourceOptions.ACTION) != FileSourceOptions.Action.NONE;
    }

    boolean keepsReceipts() {
        return follows || isEmptied();
    }

    @Override
    public void recall(Journal kept) throws Exception {
        Map<String, List<Note.Key>> marks =
                kept.keys(Note.Span.all(Receipt.LEAVING)).stream().collect(Collectors.groupingBy(Note.Key::subject));
        Map<String, List<Note>> receipts = kept.read(Note.Span.all(Receipt.KIND)).stream()
                .collect(Collectors.groupingBy(note -> note.key().subject()));
        for (Note note : kept.read(Note.Span.all(Account.KIND))) {
            account(Account.tableOf(note))
                    .restore(
                            Optional.of(note),
                            receipts.getOrDefault(note.key().subject(), List.of()),
                            marks.getOrDefault(note.key().subject(), List.of()));
        }
        journal = Optional.of(kept);
    }

    @Override
    public boolean hasNews(TablePath table) {
        Folder.Listing listing = last.orElseThrow();
        return listing.unlisted().containsKey(table)
                || !account(table)
                        .unread(listing.files().getOrDefault(table, List.of()))
                        .isEmpty();
    }

    @Override
    public Destination plan(Destination own, boolean fresh, Target target) throws Exception {
        Account account = account(own.source());
        if (follows) {
            // A sink may have taken a commit back, which is then the reason for this copy.
            account.reread(journal.orElseThrow());
        }
        Destination adding = own.withModes(
                own.schemaSaveMode() == SchemaSaveMode.RECREATE_SCHEMA
                        ? SchemaSaveMode.CREATE_SCHEMA_WHEN_NOT_EXIST
                        : own.schemaSaveMode(),
                Optional.of(DataSaveMode.APPEND_DATA));
        if (!follows && (own.replacesRows() || own.runsCustomSql())) {
            account.order(own.target(), own.replacesRows() ? Account.Order.NEW_ALONE : Account.Order.NEW);
            return own;
        } else if (target == Target.MISSING || !account.hasFilled(own.target())) {
            Account.Order first =
                    (target == Target.FILLED && !own.replacesRows()) ? Account.Order.BESIDE : Account.Order.ALL;
            account.order(own.target(), follows ? first : Account.Order.NEW);
            return own;
        } else if (fresh
                && !isEmptied()
                && !own.merged()
                && account.isWithin(last.orElseThrow().files().getOrDefault(own.source(), List.of()))) {
            account.order(own.target(), Account.Order.AGAIN);
            return own.mirroring();
        }
        if (fresh) {
            account.warn(
                    "Its target keeps its rows, and gets only the files that it lacks, since a copy could not bring back all that it has."
                            + " To start over, drop the target.");
        }
        account.order(own.target(), Account.Order.NEW);
        return adding;
    }

    @Override
    public synchronized void tidy() throws Exception {
        if (journal.isEmpty()) {
            return;
        } else if (disposal == null) {
            disposal = new Disposal(options, journal.get(), warnings);
        }
        if (follows) {
            disposal.run(folder, accounts.values(), last.orElseThrow());
        } else {
            try (Folder again = new Folder(options, true)) {
                disposal.run(again, accounts.values(), last.orElseThrow());
            }
        }
    }

    Account account(TablePath table) {
        return accounts.computeIfAbsent(
                table, first -> new Account(table, settings(table).find(FileSourceOptions.ENCODING), warnings));
    }

    Settings settings(TablePath table) {
        return Settings.of(table, options);
    }

    Stillness stillness() {
        return stillness;
    }

    boolean follows() {
        return follows;
    }

    End.Server server() {
        return server;
    }

    void ping() throws IOException {
        folder.ping();
    }

    @Override
    public void close() {
        folder.close();
    }
}
