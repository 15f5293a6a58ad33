package dev.bulkhead.model;

import java.util.List;

/**
 * One way to mend a failure. Its words name no table, so that tables with one cause can share it.
 *
 * @param sql statements without their semicolons, to run one by one at the end where the cause lies
 * @param runAs who may run them
 * @param settings keys of the job with their values, as {@code --set} takes them
 * @param loss the data, rule or work that it gives up; empty if there is none
 */
public record Remedy(String advice, List<String> sql, String runAs, List<String> settings, String loss) {
    public static Remedy advice(String advice) {
        return new Remedy(advice, List.of(), "", List.of(), "");
    }

    public static Remedy setting(String advice, String setting) {
        return new Remedy(advice, List.of(), "", List.of(setting), "");
    }

    public static Remedy sql(String advice, String runAs, List<String> statements) {
        return new Remedy(advice, List.copyOf(statements), runAs, List.of(), "");
    }

    public static Remedy sql(String advice, String runAs, String... statements) {
        return sql(advice, runAs, List.of(statements));
    }

    public Remedy losing(String what) {
        return new Remedy(advice, sql, runAs, settings, what);
    }

    public Remedy running(List<String> statements) {
        return new Remedy(advice, List.copyOf(statements), runAs, settings, loss);
    }

    public boolean isDestructive() {
        return !loss.isEmpty();
    }
}
