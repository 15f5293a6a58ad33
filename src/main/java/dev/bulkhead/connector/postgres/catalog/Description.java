package dev.bulkhead.connector.postgres.catalog;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Prerequisite;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Selection;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.postgresql.core.Oid;

/**
 * A source table's whole structure, with what reading it has to know besides.
 *
 * @param amounts the columns of type money, which other systems get as plain numbers
 * @param ordinary the columns whose types every server has, and passes in binary
 * @param wrappedEnums the columns whose types are domains over enums
 */
public record Description(
        TableSchema schema,
        List<Attribute> attributes,
        UserTypes types,
        Set<String> amounts,
        Set<String> ordinary,
        Set<String> wrappedEnums) {

    /** Built in, but without a binary form, or with one that means something else on another server. */
    private static final Pattern UNPORTABLE =
            Pattern.compile("(reg|aclitem|xml|pg_|gts|oidvector|int2vector|refcursor|txid|record|unknown).*");

    private static final long FIRST_UNSTABLE_OID = 10_000;

    /** A column as the catalog or a query's result gives it. The number and the version are those of a {@code Field}. */
    public record Attribute(
            int number,
            String version,
            String name,
            long type,
            int modifier,
            String nativeType,
            long collation,
            Function<DataType, Column> column) {}

    static Description of(
            List<Attribute> attributes,
            UserTypes types,
            BiFunction<List<Column>, List<Prerequisite>, TableSchema> assemble) {
        List<Column> columns = new ArrayList<>();
        Set<String> amounts = new HashSet<>();
        Set<String> ordinary = new HashSet<>();
        Set<String> wrappedEnums = new HashSet<>();
        for (Attribute attribute : attributes) {
            columns.add(attribute.column().apply(types.dataType(attribute.type(), attribute.modifier())));
            if (types.base(attribute.type()) == Oid.MONEY) {
                amounts.add(attribute.name());
            }
            if (!types.isEnum(attribute.type()) && types.isEnum(types.base(attribute.type()))) {
                wrappedEnums.add(attribute.name());
            }
            if (types.isEnum(attribute.type())
                    || (attribute.type() < FIRST_UNSTABLE_OID
                            && !UNPORTABLE.matcher(attribute.nativeType()).matches())) {
                ordinary.add(attribute.name());
            }
        }
        return new Description(
                assemble.apply(List.copyOf(columns), types.prerequisites(used(attributes))),
                attributes,
                types,
                amounts,
                ordinary,
                wrappedEnums);
    }

    public static Stream<Long> used(List<Attribute> attributes) {
        return attributes.stream().flatMap(attribute -> Stream.of(attribute.type(), attribute.collation()));
    }

    /** The selected part of the structure, with the binary format if all its columns allow it. */
    public TableSchema select(Selection selection) {
        TableSchema part = selection.narrow(schema);
        return ordinary.containsAll(part.columnNames()) ? part.readableAs(Pg.BINARY) : part;
    }
}
