package dev.bulkhead.connector.file.source;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.file.source.folder.DataFile;
import dev.bulkhead.connector.file.source.folder.Faults;
import dev.bulkhead.connector.file.source.folder.Folder;
import dev.bulkhead.connector.file.source.folder.Part;
import dev.bulkhead.connector.file.source.folder.Settings;
import dev.bulkhead.connector.file.source.folder.Stillness;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Lot;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.SourceTable;
import dev.bulkhead.plugin.TableChangedException;
import dev.bulkhead.plugin.TableReader;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One table of a folder, for one copy. Its files are chosen once, and anew only if the copy has to start again. */
final class FileTable implements SourceTable, Lot {

    /** Whoever cannot start again has the types inferred from all rows, up to this size. */
    private static final long THOROUGH_BYTES = 256L << 20;

    private static final Optional<String> NO_ROWS = Optional.of("1 = 0");
    private static final Duration MOST_WAITING = Duration.ofSeconds(10);

    private final Intake intake;
    private final Selection selection;
    private final Folder.Listing listing;
    private final Account account;
    private @Nullable Haul haul;
    private boolean thorough;
    private boolean tried;
    private volatile boolean stale;
    private volatile Runnable onCommit = () -> {};

    FileTable(Intake intake, Selection selection, Folder.Listing listing) {
        this.intake = intake;
        this.selection = selection;
        this.listing = listing;
        this.account = intake.account(selection.path());
    }

    /** The engine asks for a table without its rows by a condition. */
    static boolean wantsRows(Selection selection) {
        return !selection.where().equals(NO_ROWS);
    }

    static Optional<Refusal> objection(Selection selection) {
        return selection.query().isPresent() || (selection.where().isPresent() && wantsRows(selection))
                ? Optional.of(
                        Refusal.ofTable("a file source runs no where or query", "Use a transform of type sql instead"))
                : Optional.empty();
    }

    @Override
    public long estimatedRows() {
        return listing.files().getOrDefault(selection.path(), List.of()).stream()
                        .mapToLong(file -> Part.whole(file).weight())
                        .sum()
                / 100;
    }

    @Override
    public Lot lot() {
        return this;
    }

    @Override
    public synchronized TableReader open() throws Exception {
        if (haul == null) {
            thorough |= estimatedRows() * 100 <= THOROUGH_BYTES;
            gather(() -> false);
        }
        return new HaulReader(requireNonNull(haul), selection, () -> stale = true);
    }

    @Override
    public synchronized String gather(BooleanSupplier stopped) throws Exception {
        Optional<Refusal> objection = objection(selection);
        if (objection.isPresent()) {
            throw objection.get();
        }
        if (haul == null || stale || haul.wasSurprised()) {
            thorough |= haul != null && haul.wasSurprised();
            Account.Order order = account.order();
            List<Part> parts = new ArrayList<>();
            for (DataFile file : complete(order, stopped)) {
                parts.add(order.continues() ? account.rest(file, stopped) : Part.whole(file));
            }
            Optional<TableSchema> earlier =
                    order.keepsStructure() || parts.isEmpty() ? account.schema() : Optional.empty();
            if (parts.isEmpty() && earlier.isEmpty()) {
                throw Refusal.ofTable("its files have gone", "Run the job again once it has some");
            }
            Settings settings = intake.settings(selection.path());
            Schemas schemas = new Schemas(selection.path(), settings, earlier, account::warn);
            haul = Haul.gather(
                    settings, parts, schemas, new Survey(settings, schemas.typed(), account::warn), thorough, stopped);
            stale = false;
        }
        return haul.edition();
    }

    /** The files to read, as they are now. Those that are still being written are left for later only if there is a later. */
    private List<DataFile> complete(Account.Order order, BooleanSupplier stopped) throws Exception {
        List<DataFile> listed = listing.of(selection.path());
        List<DataFile> wanted = order.onlyNew() ? account.unread(listed) : listed;
        long deadline = System.nanoTime()
                + Collections.min(List.of(intake.stillness().patience().plusMillis(100), MOST_WAITING))
                        .toNanos();
        List<DataFile> files = new ArrayList<>();
        Optional<DataFile> unfinished = Optional.empty();
        boolean outdated = tried;
        tried = true;
        for (DataFile file : wanted) {
            Optional<DataFile> present = outdated ? file.again() : Optional.of(file);
            Optional<DataFile> complete =
                    present.isPresent() ? intake.stillness().complete(present.get()) : present;
            while (complete.isEmpty()
                    && !intake.follows()
                    && System.nanoTime() - deadline < 0
                    && file.again().isPresent()) {
                Faults.stopIf(stopped.getAsBoolean());
                Thread.sleep(20);
                complete = intake.stillness().complete(file);
            }
            complete.ifPresent(files::add);
            unfinished = complete.isPresent() || unfinished.isPresent() ? unfinished : file.again();
        }
        if (order.replaces() && !account.isWithin(files)) {
            throw Refusal.ofTable("its files have changed while its fresh copy began", "It is tried again by itself");
        } else if (unfinished.isPresent() && !intake.follows()) {
            if (!order.continues() || files.isEmpty()) {
                throw new Stillness.StillWritten(unfinished.get());
            }
            account.warn(unfinished.get().label() + " is still being written, and is left for the next run.");
        } else if (unfinished.isPresent() && files.isEmpty() && account.schema().isEmpty()) {
            throw new Stillness.StillWritten(unfinished.get());
        }
        return files;
    }

    @Override
    public boolean hasReceipt() {
        return intake.keepsReceipts();
    }

    @Override
    public synchronized Edit receipt(BooleanSupplier stopped) throws Exception {

        Haul read = requireNonNull(haul);
        try {
            Account.Entry entry = account.enter(
                    read.parts(), read.schema(), !account.order().onlyNew(), wantsRows(selection), stopped);
            onCommit = entry.onCommit();
            return entry.edit();
        } catch (IOException error) {
            String change = Faults.change(error).orElseThrow(() -> error);
            stale = true;
            throw new TableChangedException(change);
        }
    }

    @Override
    public void committed() {
        onCommit.run();
    }
}
