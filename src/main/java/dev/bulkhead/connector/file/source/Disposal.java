package dev.bulkhead.connector.file.source;

import dev.bulkhead.connector.file.source.Account.Fate;
import dev.bulkhead.connector.file.source.folder.DataFile;
import dev.bulkhead.connector.file.source.folder.FileSourceOptions;
import dev.bulkhead.connector.file.source.folder.Folder;
import dev.bulkhead.connector.file.source.folder.Root;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.option.Options;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.Note;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.storage.Store.Deletion;
import dev.bulkhead.storage.StoredFile;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Deletes or moves the files whose receipts the sink has published, and then gives the receipts up. Each step can be taken
 * again after a crash. One thread uses it at a time.
 */
final class Disposal {

    /** How long a file that someone else has removed keeps its receipt, in case its disk comes back. */
    private static final Duration ABSENCE = Duration.ofHours(1);

    private static final int AT_ONCE = 100;

    private final FileSourceOptions.Action action;
    private final Journal journal;
    private final Backups backups;
    private final Map<Receipt, Long> missingSinceNanos = new HashMap<>();
    private long comparedNanos = System.nanoTime();

    Disposal(Options options, Journal journal, Warnings warnings) {
        this.action = options.get(FileSourceOptions.ACTION);
        this.journal = journal;
        this.backups = new Backups(options.find(FileSourceOptions.RETENTION), journal, warnings);
    }

    void run(Folder folder, Collection<Account> accounts, Folder.Listing listing) throws Exception {
        if (action == FileSourceOptions.Action.NONE) {
            forgetMissing(accounts, listing);
            return;
        }
        for (Account account : accounts) {
            Optional<Root> root = folder.rootOf(account.table());
            if (root.isPresent() && account.receipts().stream().anyMatch(Receipt::read)) {
                empty(folder, root.get(), account);
            }
        }
        if (folder.backups().isPresent()) {
            backups.expire(folder.backups().get());
        }
    }

    /** The sink is asked, since it may have lost a commit or not have published it yet. */
    private List<Receipt> published(Account account) throws Exception {
        List<Receipt> receipts = new ArrayList<>();
        for (Note note : journal.published(Note.Span.of(Receipt.KIND, account.table()))) {
            receipts.add(Receipt.of(note));
        }
        // One whose commit the account has not heard of yet would stay in it for good.
        receipts.retainAll(Set.copyOf(account.receipts()));
        return receipts;
    }

    private void empty(Folder folder, Root root, Account account) throws Exception {
        List<Receipt> published =
                published(account).stream().filter(Receipt::read).toList();
        List<Receipt> removed = new ArrayList<>();
        for (int from = 0; from < published.size(); from += AT_ONCE) {
            List<Receipt> some = published.subList(from, Math.min(published.size(), from + AT_ONCE));
            removed.addAll(dispose(folder, root, account, some));
        }
        // A file that is still hidden has been waiting for one of these names.
        finishDeletions(root, account, removed).orElse(List.of()).forEach(back -> warnOfReturn(root, account, back));
    }

    /**
     * A file that has changed keeps its receipt, which tells what is new in it. The others are marked before they go, and stay
     * marked while it is unknown whether they have.
     *
     * @return those whose files it has removed
     */
    private List<Receipt> dispose(Folder folder, Root root, Account account, List<Receipt> receipts) throws Exception {
        List<Receipt> missing = new ArrayList<>();
        Map<Receipt, StoredFile> due = new LinkedHashMap<>();
        for (Receipt receipt : receipts) {
            try {
                Optional<StoredFile> file = root.store().stat(receipt.name());
                file.filter(found -> found.version().equals(receipt.version()))
                        .ifPresent(found -> due.put(receipt, found));
                // The whole disk may be away.
                if (file.isEmpty()
                        && (!root.isLocal() || root.store().children("").isPresent())) {
                    missing.add(receipt);
                }
            } catch (IOException | Refusal refused) {
                warn(root, account, receipt, refused);
            }
        }
        Map<Receipt, Fate> fates = trace(root, account, missing);
        mark(account, due.keySet());
        for (Map.Entry<Receipt, StoredFile> file : due.entrySet()) {
            fates.put(file.getKey(), removeFile(folder, root, account, file.getKey(), file.getValue()));
        }
        fates.values().removeIf(Fate.UNKNOWN::equals);
        List<Receipt> gone = fates.keySet().stream()
                .filter(receipt -> fates.get(receipt) == Fate.GONE)
                .toList();
        remove(account, gone, List.copyOf(fates.keySet()));
        return gone.stream().filter(due::containsKey).toList();
    }

    private Fate removeFile(Folder folder, Root root, Account account, Receipt receipt, StoredFile file)
            throws Exception {
        Fate fate = Fate.UNKNOWN;
        account.beginRemoval(receipt);
        try {
            boolean gone = action == FileSourceOptions.Action.DELETE
                    ? root.store().deleteIfUnchanged(file)
                    : backups.move(
                            root,
                            file,
                            account.table(),
                            receipt,
                            folder.backups().orElseThrow());
            fate = gone ? Fate.GONE : Fate.STAYED;
        } catch (IOException | Refusal refused) {
            warn(root, account, receipt, refused);
            fate = hasStayed(root, receipt, refused) ? Fate.STAYED : Fate.UNKNOWN;
        } finally {
            account.endRemoval(receipt, fate);
        }
        return fate;
    }

    /** A request that has broken off may still reach its server. */
    private static boolean hasStayed(Root root, Receipt receipt, Exception refused) {
        try {
            return (root.isLocal() || FileSources.diagnose(refused).scope() == Scope.TABLE)
                    && root.store()
                            .stat(receipt.name())
                            .map(StoredFile::version)
                            .equals(Optional.of(receipt.version()));
        } catch (IOException | Refusal unknown) {
            return false;
        }
    }

    /** A local file is hidden just before it is deleted, and a crash may have left it so. It comes back if it had changed. */
    private static Map<Receipt, Fate> trace(Root root, Account account, List<Receipt> missing) {
        Map<Receipt, Fate> fates = new LinkedHashMap<>();
        finishDeletions(root, account, missing).ifPresent(undone -> {
            for (Receipt receipt : missing) {
                Fate fate = undone.contains(receipt.deletion()) ? Fate.STAYED : Fate.GONE;
                account.endRemoval(receipt, fate);
                fates.put(receipt, fate);
            }
            undone.stream()
                    .filter(back -> missing.stream().map(Receipt::deletion).noneMatch(back::equals))
                    .forEach(back -> warnOfReturn(root, account, back));
        });
        return fates;
    }

    /** Those that were undone; empty after a failure. */
    private static Optional<List<Deletion>> finishDeletions(Root root, Account account, List<Receipt> receipts) {
        try {
            return Optional.of(root.store()
                    .finishDeletions(receipts.stream().map(Receipt::deletion).toList()));
        } catch (IOException refused) {
            account.warn("A file that was hidden for its deletion may be left in " + root.location() + ": "
                    + FileSources.diagnose(refused).message() + ".");
            return Optional.empty();
        }
    }

    private static void warnOfReturn(Root root, Account account, Deletion undone) {
        account.warn("An earlier " + root.store().locate(undone.name())
                + ", which changed as it was being removed, is back and is read as a new file."
                + " Without a key, rows that it had before may arrive twice.");
    }

    private void warn(Root root, Account account, Receipt receipt, Exception refused) {
        account.warn("Its rows have arrived, but " + root.store().locate(receipt.name()) + " could not be "
                + (action == FileSourceOptions.Action.DELETE ? "deleted" : "moved") + ": "
                + FileSources.diagnose(refused).message()
                + ". It is not read again, and the job keeps trying.");
    }

    private void mark(Account account, Set<Receipt> receipts) throws Exception {
        List<Note.Key> marks =
                receipts.stream().map(receipt -> receipt.mark(account.table())).toList();
        if (!marks.isEmpty()) {
            journal.write(
                    Step.INTEND,
                    new Edit(
                            marks.stream().map(Note.Key::span).toList(),
                            marks.stream().map(key -> new Note(key, "{}")).toList()));
        }
    }

    private void forgetMissing(Collection<Account> accounts, Folder.Listing listing) throws Exception {
        if (listing.files().isEmpty() || System.nanoTime() - comparedNanos < ABSENCE.toNanos() / 60) {
            return;
        }
        comparedNanos = System.nanoTime();
        Map<Receipt, Long> before = Map.copyOf(missingSinceNanos);
        missingSinceNanos.clear();
        long now = System.nanoTime();
        for (Account account : accounts) {
            if (listing.unlisted().containsKey(account.table())) {
                continue;
            }
            Set<String> present =
                    listing.of(account.table()).stream().map(DataFile::name).collect(Collectors.toSet());
            List<Receipt> missing = account.receipts().stream()
                    .filter(receipt -> !present.contains(receipt.name()))
                    .toList();
            missing.forEach(receipt -> missingSinceNanos.put(receipt, before.getOrDefault(receipt, now)));
            List<Receipt> gone = missing.stream()
                    .filter(receipt -> now - before.getOrDefault(receipt, now) > ABSENCE.toNanos())
                    .toList();
            gone.forEach(account::forget);
            remove(account, gone, gone);
        }
    }

    /** @param unmarked those whose files are known to have gone or stayed */
    private void remove(Account account, List<Receipt> gone, List<Receipt> unmarked) throws Exception {
        List<Note.Span> spans = Stream.concat(
                        gone.stream().map(receipt -> receipt.key(account.table())),
                        unmarked.stream().map(receipt -> receipt.mark(account.table())))
                .map(Note.Key::span)
                .toList();
        if (!spans.isEmpty()) {
            journal.write(Step.FORGET, new Edit(spans, List.of()));
            account.settle(gone, unmarked);
        }
    }
}
