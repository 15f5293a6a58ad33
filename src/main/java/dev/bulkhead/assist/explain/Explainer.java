package dev.bulkhead.assist.explain;

import dev.bulkhead.assist.explain.Finding.Option;
import dev.bulkhead.engine.fault.Causes;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.Remedy;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableStatus;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Groups a report's failures by cause, and finds each group's remedies. It changes nothing. */
public final class Explainer {
    private record Group(Cause cause, boolean atSource, String meaning) {}

    /** What the tables that share a remedy's words add to it. */
    private record Shares(Set<String> sql, List<TablePath> tables) {}

    private final JobReport report;
    private final Catalogs catalogs;

    private Explainer(JobReport report, Catalogs catalogs) {
        this.report = report;
        this.catalogs = catalogs;
    }

    public static Explanation explain(JobReport report, Predicate<TablePath> chosen, Catalogs catalogs) {
        return new Explainer(report, catalogs).explain(chosen);
    }

    private Explanation explain(Predicate<TablePath> chosen) {
        Map<Group, List<TableFailure>> groups = new LinkedHashMap<>();
        for (TableFailure failure : report.failures()) {
            if (chosen.test(failure.table())) {
                TableFailure known = withEvidence(failure);
                Group group = new Group(
                        known.evidence().cause(),
                        known.evidence().atSource(),
                        rule(known).meaning());
                groups.computeIfAbsent(group, first -> new ArrayList<>()).add(known);
            }
        }
        List<Finding> findings = groups.entrySet().stream()
                .flatMap(group -> split(group.getKey(), group.getValue()).map(part -> finding(group.getKey(), part)))
                .sorted(Comparator.comparingInt(finding -> -finding.failures().size()))
                .toList();
        List<Remedy> shared = report.error() == null ? List.of() : catalogs.remediesForSink();
        List<TableStatus> lettered = report.tables().stream()
                .filter(table -> table.deadLetters() > 0 && chosen.test(table.table()))
                .toList();
        return new Explanation(
                report,
                findings,
                shared,
                lettered,
                findings.isEmpty() && report.error() == null ? List.of() : catalogs.notes());
    }

    /** An earlier release kept none, but its SQLSTATE still says something. */
    private static TableFailure withEvidence(TableFailure failure) {
        if (!failure.evidence().equals(Evidence.NONE)) {
            return failure;
        }
        boolean atSource = failure.phase().atSource();
        Cause cause = failure.phase() == Phase.TRANSFORM ? Cause.TRANSFORM : Cause.ofState(failure.sqlState());
        return failure.showing(Evidence.of(atSource ? cause.atSource() : cause).at(atSource));
    }

    /** Failures without a known cause are alike only if they read alike. */
    private static Stream<List<TableFailure>> split(Group group, List<TableFailure> failures) {
        return group.cause() == Cause.UNKNOWN ? Causes.group(failures).stream() : Stream.of(failures);
    }

    private Finding finding(Group group, List<TableFailure> failures) {
        Map<Remedy, Shares> byWords = new LinkedHashMap<>();
        for (TableFailure failure : failures) {
            for (Remedy remedy : Stream.concat(catalogs.remedies(failure).stream(), rule(failure).remedies().stream())
                    .distinct()
                    .toList()) {
                Shares shares = byWords.computeIfAbsent(
                        remedy.running(List.of()), first -> new Shares(new LinkedHashSet<>(), new ArrayList<>()));
                shares.sql().addAll(remedy.sql());
                shares.tables().add(failure.table());
            }
        }
        List<Option> options = byWords.entrySet().stream()
                .map(entry -> new Option(
                        entry.getKey().running(List.copyOf(entry.getValue().sql())),
                        entry.getValue().tables()))
                .sorted(Comparator.comparing(option -> option.remedy().isDestructive()))
                .toList();
        return new Finding(group.cause(), group.atSource(), group.meaning(), failures, options);
    }

    private Rules.Rule rule(TableFailure failure) {
        return Rules.of(failure, report.kind() == RunKind.STREAM);
    }
}
