package dev.bulkhead.connector.file.source;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.file.source.folder.DataFile;
import dev.bulkhead.connector.file.source.folder.Faults;
import dev.bulkhead.connector.file.source.folder.Format;
import dev.bulkhead.connector.file.source.folder.Names;
import dev.bulkhead.connector.file.source.folder.Part;
import dev.bulkhead.connector.file.source.folder.Settings;
import dev.bulkhead.connector.file.source.value.Kinds;
import dev.bulkhead.connector.file.source.value.Trait;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Digest;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.TableChangedException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** The files that one copy or slice of a table reads, and the structure in which it does. Several readers may share it. */
final class Haul {

    /** So much is surveyed whole, since that costs less than starting again. */
    private static final long SMALL_BYTES = 1 << 20;

    private static final long FIRST_ROWS = 2000;
    private static final long LATER_ROWS = 1000;
    private static final int SAMPLED_FILES = 20;

    private final Settings settings;
    private final List<Part> parts;
    private final Survey survey;
    private final boolean thorough;
    private final TableSchema schema;
    private final Set<String> declared;
    private final Set<String> seen;
    private final Map<String, Column> columns = new HashMap<>();
    private final Map<String, Part> byName = new HashMap<>();
    private final Map<String, Survey.Findings> findings;
    private volatile boolean surprised;

    /** It is {@code thorough} if every row of every part has had its say in the schema. */
    Haul(
            Settings settings,
            List<Part> parts,
            Survey survey,
            Map<String, Survey.Findings> findings,
            TableSchema schema,
            boolean thorough) {
        this.settings = settings;
        this.parts = parts;
        this.survey = survey;
        this.findings = Map.copyOf(findings);
        this.schema = schema;
        this.thorough = thorough;
        this.seen = findings.values().stream()
                .flatMap(found -> found.columns().stream())
                .filter(trait -> trait.kinds() != Kinds.ANY)
                .map(trait -> Names.fold(trait.name()))
                .collect(Collectors.toSet());
        this.declared = settings.columns().stream()
                .filter(column -> column.type().isPresent())
                .map(column -> Names.fold(column.name()))
                .collect(Collectors.toSet());
        parts.forEach(part -> byName.put(part.file().name(), part));
        schema.columns().forEach(column -> columns.put(Names.fold(column.name()), column));
    }

    /** Unless it has to be thorough, it looks at the start of some files from all over the table. */
    static Haul gather(
            Settings settings,
            List<Part> parts,
            Schemas schemas,
            Survey survey,
            boolean thorough,
            BooleanSupplier stopped)
            throws Exception {
        boolean all = thorough || parts.stream().mapToLong(Part::weight).sum() <= SMALL_BYTES;
        int step = all ? 1 : parts.size() / SAMPLED_FILES + 1;
        Map<String, Survey.Findings> findings = new HashMap<>();
        for (int at = 0; at < parts.size(); at++) {
            Part part = parts.get(at);
            if (!part.isEmpty() && (at % step == 0 || at == parts.size() - 1 || findings.isEmpty())) {
                long rows = all ? Survey.ALL_ROWS : findings.isEmpty() ? FIRST_ROWS : LATER_ROWS;
                Survey.Findings found = Faults.in(part.file(), () -> survey.of(part, rows, stopped));
                schemas.add(part.file(), found.columns());
                findings.put(part.file().name(), found);
            }
        }
        Haul haul = new Haul(settings, parts, survey, findings, schemas.schema(), all);
        for (Part part : parts) {
            if (findings.containsKey(part.file().name())) {
                haul.findings(part, stopped);
            }
        }
        return haul;
    }

    /** Those of the file that the part lies in. Fails unless the file can be read in this structure. */
    Survey.Findings findings(Part part, BooleanSupplier stopped) throws Exception {
        DataFile file = part.file();
        Survey.Findings known = findings.get(file.name());
        Survey.Findings found = known != null
                ? known
                : Faults.in(file, () -> survey.of(requireNonNull(byName.get(file.name())), LATER_ROWS, stopped));
        for (Trait trait : found.columns()) {
            Column column = columns.get(Names.fold(trait.name()));
            if (column == null && !trait.idle()) {
                throw surprise(file.label() + " has the further column " + trait.name());
            } else if (column != null
                    && trait.doubt().isPresent()
                    && (column.type().kind().isNumber() || column.type().kind().isDated())) {
                throw trait.doubt().get();
            } else if (column != null
                    && file.format() == Format.PARQUET
                    && !holds(column.type(), trait.stated().orElseThrow().type())) {
                String misfit = file.label() + " has column " + trait.name() + " as "
                        + trait.stated().orElseThrow().type().label();
                if (known == null) {
                    throw surprise(misfit);
                }
                throw Refusal.ofTable(
                        misfit + ", which the table's " + column.nativeType() + " does not hold as it is",
                        "Give the column a wider type or text in source.columns, and cast it in a transform if need be");
            }
        }
        return found;
    }

    private static boolean holds(DataType wanted, DataType stated) {
        return wanted.equals(stated) || (wanted.size() == 0 && (Kinds.holding(stated) & Kinds.of(wanted.kind())) != 0);
    }

    PartReader open(Part part, List<Column> wanted, BooleanSupplier stopped) throws Exception {
        Survey.Findings found = findings(part, stopped);
        return part.file().format() == Format.PARQUET
                ? ParquetReader.open(part, found.columns(), wanted)
                : new TextReader(this, part, found, wanted);
    }

    /** The rows that were surveyed did not show this. The reason follows "because". */
    TableChangedException surprise(String reason) {
        surprised = true;
        return new TableChangedException(reason + ", so its types are now inferred from all rows");
    }

    boolean wasSurprised() {
        return surprised;
    }

    /** Equal for two that give the same rows. */
    String edition() {
        return Digest.of(settings.spell()
                + parts.stream()
                        .map(part ->
                                part.file().name() + "\0" + part.file().stored().version() + "\0" + part.from())
                        .collect(Collectors.joining("\0")));
    }

    Settings settings() {
        return settings;
    }

    List<Part> parts() {
        return parts;
    }

    TableSchema schema() {
        return schema;
    }

    boolean isThorough() {
        return thorough;
    }

    /** Whether the column is text only because the rows that were surveyed had no value in it. */
    boolean isUnseen(Column column) {
        return !thorough && !isDeclared(column) && !seen.contains(Names.fold(column.name()));
    }

    boolean isDeclared(Column column) {
        return declared.contains(Names.fold(column.name()));
    }

    boolean has(String foldedName) {
        return columns.containsKey(foldedName);
    }
}
