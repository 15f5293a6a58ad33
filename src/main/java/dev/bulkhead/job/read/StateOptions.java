package dev.bulkhead.job.read;

import dev.bulkhead.job.JobHome;
import dev.bulkhead.job.Secrets;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.option.ScalarType;
import dev.bulkhead.state.StoreSpec;
import java.net.URL;
import java.util.function.Consumer;

/** The keys that choose a job's state store. */
final class StateOptions {
    private static final String STATE = "state";
    private static final String POSTGRES = "jdbc:postgresql:";

    private static final Option<DatabaseUrl> URL = Option.of(
                    "url",
                    DatabaseUrl.TYPE,
                    "A PostgreSQL database that keeps the job's [history and dead letters](state.md), in place of a"
                            + " file in `state.dir`. Jobs with different names may share it.")
            .asSecret();

    private static final Option<Integer> KEEP_RUNS = Option.of(
                    "state.keep_runs", new ScalarType.Whole(1, 10_000), "How many runs the job's history holds.")
            .orElse("30");

    static final Option<String> DATASOURCE = LoginOptions.DATASOURCE.under(STATE);

    static final OptionRules RULES =
            OptionRules.of(KEEP_RUNS).and(LoginOptions.optional(URL).under(STATE));

    private StateOptions() {}

    static void check(Options options, Consumer<Mistake> mistakes) {
        if (options.find(URL.under(STATE))
                .filter(url -> !url.scheme().equals(POSTGRES))
                .isPresent()) {
            mistakes.accept(new Mistake(
                    options.origin(URL.under(STATE)),
                    "state.url must name a PostgreSQL database; remove it to keep the state in state.dir"));
        }
    }

    static boolean isOnServer(Options options) {
        return options.isGiven(URL.under(STATE)) || options.isGiven(DATASOURCE);
    }

    static StoreSpec store(JobHome home, Options options, Databases databases, Secrets secrets) {
        return new StoreSpec(
                home.name(),
                home.stateDir(),
                databases.address(STATE, StateOptions::requirePostgres),
                options.get(KEEP_RUNS),
                secrets::redact);
    }

    private static void requirePostgres(String url) {
        if (!url.startsWith(POSTGRES)) {
            throw new Refusal(
                    Scope.FATAL,
                    "state.datasource is no PostgreSQL database",
                    "Name one that is, or remove it to keep the state in state.dir");
        }
    }
}
