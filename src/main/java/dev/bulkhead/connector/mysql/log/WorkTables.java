package dev.bulkhead.connector.mysql.log;

import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Source;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Knows the tables that gh-ost, pt-online-schema-change, Spirit and LHM make while they alter another. */
final class WorkTables {
    /** If a name is taken, pt-online-schema-change puts more underscores before it. */
    private static final List<Pattern> NAMES = Stream.of(
                    "_(.+)_(?:gho|ghc|ghk|del|new|old|chkpnt)",
                    "_{2,10}(.+)_(?:new|old)",
                    "_(.+)_\\d{14}_del",
                    "lhmn_(.+)",
                    "lhma_\\d{4}(?:_\\d+){6}_(.+)")
            .map(Pattern::compile)
            .toList();

    private WorkTables() {}

    /** The tables for which one of this name could have been made. */
    static Stream<TablePath> owners(TablePath table) {
        return NAMES.stream()
                .map(name -> name.matcher(table.table()))
                .filter(Matcher::matches)
                .map(found -> table.sibling(found.group(1)));
    }

    /** The same tables, of which globs pass over those that stand beside their owners. */
    static List<Source.Listed> hide(List<Source.Listed> tables) {
        Set<TablePath> present = tables.stream().map(Source.Listed::path).collect(Collectors.toSet());
        return tables.stream()
                .map(table -> owners(table.path()).anyMatch(present::contains)
                        ? new Source.Listed(table.path(), true)
                        : table)
                .toList();
    }
}
