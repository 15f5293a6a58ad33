package dev.bulkhead.camel;

import dev.bulkhead.job.NameTemplate;
import dev.bulkhead.job.SinkSpec;
import dev.bulkhead.job.TablePattern;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.DataSaveMode;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Naming;
import dev.bulkhead.plugin.Past;
import dev.bulkhead.plugin.SchemaSaveMode;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.TypeOverrides;
import dev.bulkhead.routing.context.Headers;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Gives a route's rows their target, by the rules of a job's sink. */
final class TargetNames {

    private final SinkSpec spec;
    private final Sink sink;
    private final Optional<TablePattern> fixed;

    /** The table whose changes each target gets. */
    private final Map<TablePath, TablePath> owners = new ConcurrentHashMap<>();

    TargetNames(SinkSpec spec, Sink sink, Optional<TablePattern> fixed) {
        this.spec = spec;
        this.sink = sink;
        this.fixed = fixed;
    }

    Destination destinationOf(Write write) throws WriteException {
        if (write instanceof Write.Typed typed) {
            return destinationOf(typed.change());
        }
        TablePattern name = fixed.or(((Write.Loose) write)::table)
                .orElseThrow(() -> new WriteException(
                        "The rows have no table. Name it with the option table, or in the header " + Headers.TABLE
                                + ".",
                        false));
        TablePath path = name.literal(sink.server().defaultSchema());
        return destination(path, target(path, name.hasSchema() && keepsSchemas()), fixed.isEmpty() && merges());
    }

    private Destination destinationOf(Change change) throws WriteException {
        TablePath target = targetOf(change, change.target());
        // Nothing says which other tables a route sends to a target that it names.
        Destination consumed = change.provenance().table().destination();
        boolean shared = fixed.isPresent() || merges() || consumed.hasOtherTables();
        TablePath owner = shared ? change.target() : ownerOf(target, change);
        if (!owner.equals(change.target())) {
            throw new WriteException(
                    owner + " and " + change.target() + " would meet in the target " + target
                            + ". Keep them apart, as with sink.table: ${schema_name}_${table_name}, or consume only one of them.",
                    false);
        }
        return destination(change.table(), target, shared || consumed.merged());
    }

    /** Of two tables with one name, neither gets it: after a restart, the other might come first. */
    private TablePath ownerOf(TablePath target, Change change) {
        TablePath own = change.target();
        return Optional.ofNullable(owners.get(target))
                .or(() -> change.provenance().fellows().stream()
                        .filter(other -> other.table().equalsIgnoreCase(own.table()) && !other.equals(own))
                        .filter(other -> target(other, keepsSchema(change, own)).equals(target))
                        .findFirst())
                .orElseGet(() -> owners.computeIfAbsent(target, first -> own));
    }

    /** For a name that the change's table has or had. */
    TablePath targetOf(Change change, TablePath name) {
        return target(name, keepsSchema(change, name));
    }

    private boolean keepsSchema(Change change, TablePath name) {
        boolean placed = !name.schema().equals(change.table().schema());
        boolean sameKind = change.provenance()
                .schema()
                .dialect()
                .equals(spec.end().connector().name());
        return sink.keepsSchemas() || placed || (sameKind && keepsSchemas());
    }

    private boolean keepsSchemas() {
        return sink.keepsSchemas() || spec.end().connector().keepsSchemas();
    }

    private boolean merges() {
        return spec.table().filter(NameTemplate::ignoresTableName).isPresent();
    }

    private TablePath target(TablePath name, boolean keepsSchema) {
        Naming naming = new Naming("", name, false, false);
        String schema = spec.schema()
                .map(template -> cased(template.render(naming)))
                .orElse(
                        keepsSchema && fixed.isEmpty() && !name.schema().isEmpty()
                                ? cased(name.schema())
                                : sink.server().defaultSchema());
        String table =
                cased(spec.table().map(template -> template.render(naming)).orElse(name.table()));
        return sink.fit(fixed.map(given -> given.literal(schema)).orElse(new TablePath(schema, table)));
    }

    private String cased(String name) {
        return spec.lowerCaseNames() ? name.toLowerCase(Locale.ROOT) : name;
    }

    private Destination destination(TablePath source, TablePath target, boolean merged) {
        return new Destination(
                source,
                target,
                Destination.Sharing.merged(merged),
                spec.schemaSaveMode() == SchemaSaveMode.RECREATE_SCHEMA
                        ? SchemaSaveMode.CREATE_SCHEMA_WHEN_NOT_EXIST
                        : spec.schemaSaveMode(),
                Optional.of(DataSaveMode.APPEND_DATA),
                Optional.empty(),
                spec.lowerCaseNames(),
                new TypeOverrides(spec.types(), Map.of()),
                Past.NONE,
                spec.evolution());
    }
}
