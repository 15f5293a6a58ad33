package dev.bulkhead.connector.file.source.folder;

import dev.bulkhead.connector.file.layout.Declared;
import dev.bulkhead.connector.file.layout.Published;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.option.Options;
import dev.bulkhead.plugin.End;
import dev.bulkhead.storage.Store;
import dev.bulkhead.storage.StoredFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Sorts the files under a job's paths into tables. Any thread may call it. */
public final class Folder implements AutoCloseable {

    static final int MOST_FILES = 1_000_000;

    /**
     * What one look has found.
     *
     * @param files each table's, in the order in which they are read
     * @param unlisted the tables whose folders could not be listed
     * @param strays some files that are in no known format
     */
    public record Listing(
            Map<TablePath, List<DataFile>> files, Map<TablePath, Exception> unlisted, List<String> strays) {

        public Set<TablePath> tables() {
            Set<TablePath> tables = new TreeSet<>(files.keySet());
            tables.addAll(unlisted.keySet());
            return tables;
        }

        public List<DataFile> of(TablePath table) throws Exception {
            Exception failure = unlisted.get(table);
            if (failure != null) {
                throw failure;
            }
            return files.getOrDefault(table, List.of());
        }
    }

    private final Options options;
    private final List<Root> roots = new ArrayList<>();
    private final Optional<Store> backups;
    private final boolean awaits;

    /** @param awaits whether it is usual for there to be no file */
    public Folder(Options options, boolean awaits) throws IOException {
        this.options = options;
        this.awaits = awaits;
        this.backups = options.find(FileSourceOptions.BACKUP_PATH).map(path -> Store.open(path, options));
        try {
            for (Options entry : options.find(FileSourceOptions.FILES).orElse(List.of())) {
                Optional<String> path = entry.find(FileSourceOptions.OWN_PATH);
                if (path.isPresent()) {
                    add(Root.open(path.get(), Optional.of(Names.table(entry.get(FileSourceOptions.TABLE))), options));
                }
            }
            if (options.isGiven(FileSourceOptions.PATH)) {
                add(Root.open(options.get(FileSourceOptions.PATH), Optional.empty(), options));
            }
        } catch (IOException | RuntimeException failure) {
            close();
            throw failure;
        }
    }

    private void add(Root root) throws IOException {
        roots.add(root);
        if (root.table().isPresent()
                && roots.stream()
                                .filter(other -> other.table().equals(root.table()))
                                .count()
                        > 1) {
            throw new Refusal(
                    Scope.FATAL,
                    root.table().get() + " has two paths",
                    "Give it one entry with a path in source.files");
        } else if (backups.isPresent()
                && (root.store().identity() + "/").startsWith(backups.get().identity() + "/")) {
            throw new Refusal(
                    Scope.FATAL,
                    "backup_path holds " + root.location() + ", so backups could be read again",
                    "Choose a folder beside it, or one within it");
        }
    }

    /**
     * Looks at all paths.
     *
     * @param ifMissing how far it reaches if the source's own path is not there
     */
    public Listing list(Scope ifMissing) throws IOException {
        Listing found = new Listing(new HashMap<>(), new HashMap<>(), new ArrayList<>());
        for (Root root : roots) {
            if (root.table().isPresent()) {
                listTable(root, root.table().get(), "", found);
            } else if (root.file().isPresent()) {
                take(root, single(root, ifMissing), found);
            } else {
                listTables(root, children(root, ifMissing), found);
            }
        }
        found.files()
                .replaceAll((table, files) -> files.stream()
                        .collect(Collectors.toMap(
                                file -> Names.rank(file.name()), file -> file, (one, same) -> one, TreeMap::new))
                        .values()
                        .stream()
                        .toList());
        if (found.files().values().stream().mapToLong(List::size).sum() > MOST_FILES) {
            throw new Refusal(
                    Scope.FATAL,
                    "it has more than " + MOST_FILES + " files",
                    "Move some away, or divide them among jobs with source.file_pattern");
        }
        return found;
    }

    private List<StoredFile> single(Root root, Scope ifMissing) throws IOException {
        Optional<StoredFile> file = root.store().stat(root.file().orElseThrow());
        if (file.isEmpty() && !awaits) {
            throw root.missing(ifMissing);
        }
        return file.stream().toList();
    }

    /** On S3 a folder goes with its last file. */
    private Store.Children children(Root root, Scope ifMissing) throws IOException {
        return root.store()
                .children("")
                .or(() ->
                        Optional.of(new Store.Children(List.of(), List.of())).filter(any -> awaits && !root.isLocal()))
                .orElseThrow(() -> root.missing(ifMissing));
    }

    private void listTables(Root root, Store.Children children, Listing found) throws IOException {
        take(root, children.files(), found);
        for (String folder : children.folders()) {
            if (!Names.isHidden(folder + "/") && rootOf(Names.table(folder)).equals(Optional.of(root))) {
                listTable(root, Names.table(folder), folder, found);
            }
        }
    }

    /** Files that are each a table. */
    private void take(Root root, List<StoredFile> files, Listing found) throws IOException {

        for (StoredFile file : files) {
            TablePath table = Names.table(Format.stem(file.name()));
            if (rootOf(table).equals(Optional.of(root))) {
                take(root, table, List.of(file), any -> Optional.empty(), found);
            }
        }
    }

    private void listTable(Root root, TablePath table, String folder, Listing found) {
        try {
            if (root.file().isPresent()) {
                take(root, table, single(root, Scope.TABLE), any -> Optional.empty(), found);
                return;
            } else if (folder.isEmpty()) {
                children(root, Scope.TABLE);
            }
            Published published = Published.of(root.store(), folder);
            take(root, table, published.files(), published::declared, found);
        } catch (IOException | RuntimeException failure) {
            found.unlisted().put(table, failure);
        }
    }

    private void take(
            Root root,
            TablePath table,
            List<StoredFile> files,
            Function<StoredFile, Optional<Declared>> declared,
            Listing found)
            throws IOException {
        Settings settings = Settings.of(table, options);
        Optional<Pattern> wanted = settings.find(FileSourceOptions.FILE_PATTERN);
        Optional<Format> usual = settings.find(FileSourceOptions.FORMAT);
        String own = root.store().identity() + "/";
        String backup = backups.isPresent() ? backups.get().identity() + "/" : "\0";
        for (StoredFile file : files) {
            if (file.size() == 0
                    || (root.file().isEmpty() && Names.isHidden(file.name()))
                    || (own + file.name()).startsWith(backup)
                    || !wanted.map(pattern -> pattern.matcher(file.fileName()).matches())
                            .orElse(true)) {
                continue;
            }
            Optional<Format> format = Format.of(file.name()).or(() -> usual);
            Optional<Declared> written = declared.apply(file);
            if (format.isPresent()) {
                found.files()
                        .computeIfAbsent(table, first -> new ArrayList<>())
                        .add(new DataFile(
                                root.store(), file, format.get(), !root.isLocal() || written.isPresent(), written));
            } else if (found.strays().size() < 5) {
                found.strays().add(root.store().locate(file.name()));
            }
        }
    }

    /** Where the table's files lie. */
    public Optional<Root> rootOf(TablePath table) {
        return roots.stream()
                .filter(root -> root.table().map(table::equals).orElse(true))
                .findFirst();
    }

    public Optional<Store> backups() {
        return backups;
    }

    public End.Server server() throws IOException {
        Set<String> identities = new TreeSet<>();
        for (Root root : roots) {
            identities.add(root.store().identity()
                    + root.file().map(name -> "/" + name).orElse(""));
        }
        return new End.Server("file source", identities, identities, "files", "", 1000);
    }

    public void ping() throws IOException {
        for (Root root : roots) {
            root.store().ping();
        }
    }

    @Override
    public void close() {
        roots.forEach(root -> root.store().close());
        backups.ifPresent(Store::close);
    }
}
