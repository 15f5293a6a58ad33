package dev.bulkhead.job.read;

import dev.bulkhead.engine.work.Attempt;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.Address;
import dev.bulkhead.plugin.DatasourceProvider;
import dev.bulkhead.plugin.Login;
import dev.bulkhead.plugin.Warnings;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One datasource of a job. Its connections share the provider's latest answer, until that is old or is refused. */
final class Datasource implements Address {

    /** A failing provider gets at most one part in so many of the time, since connections wait for it. */
    private static final int RESPITE = 10;

    private final String name;
    private final DatasourceProvider.Lookup provider;
    private final Duration maxAge;
    private final SecretFinder secrets;

    private @Nullable Login latest;
    /** Why the last question to the provider has brought no usable answer. */
    private @Nullable Refusal trouble;

    private long askedAt;
    private Duration respite = Duration.ZERO;
    private @Nullable Warnings warnings;
    private boolean moved;
    private volatile boolean everAccepted;

    Datasource(String name, DatasourceProvider.Lookup provider, Duration maxAge, SecretFinder secrets) {
        this.name = name;
        this.provider = provider;
        this.maxAge = maxAge;
        this.secrets = secrets;
    }

    @Override
    public Login login() {
        long now = System.nanoTime();
        synchronized (this) {
            return noOlderThan(now, maxAge.plus(respite));
        }
    }

    @Override
    public synchronized void warnThrough(Warnings listener) {
        warnings = listener;
    }

    @Override
    public <T> T logIn(Attempt<T> attempt) throws SQLException {
        Login first = login();
        long began = System.nanoTime();
        try {
            return open(attempt, first);
        } catch (SQLException refused) {
            // An old user may also have lost its right to connect.
            if (!isAboutLogin(refused) && !state(refused).startsWith("42")) {
                throw refused;
            }
            Login next = noOlderThan(began, Duration.ZERO);
            if (next.equals(first)) {
                throw explained(refused);
            }
            try {
                return open(attempt, next);
            } catch (SQLException again) {
                throw explained(again);
            }
        }
    }

    private <T> T open(Attempt<T> attempt, Login login) throws SQLException {
        T connection = attempt.with(login);
        everAccepted = true;
        return connection;
    }

    /** Callers that have waited for another's question share its answer, or its failure. */
    private synchronized Login noOlderThan(long moment, Duration age) {
        boolean unasked = latest == null && trouble == null;
        if (unasked || moment - askedAt > (latest == null ? 0 : age.toNanos())) {
            ask();
        }
        if (latest == null || moved) {
            throw Objects.requireNonNull(trouble);
        }
        // While the provider is down, the database decides whether its last answer is still good.
        return latest;
    }

    private void ask() {
        long began = System.nanoTime();
        try {
            Login answer = checked(provider.find(name));
            moved = latest != null
                    && !SecretFinder.withoutLogin(answer.url()).equals(SecretFinder.withoutLogin(latest.url()));
            latest = moved ? latest : answer;
            trouble = moved
                    ? new Refusal(
                            Scope.FATAL,
                            "the URL of the datasource " + name
                                    + " has changed, and a running job keeps to one database",
                            "Run the job again to use the new URL")
                    : null;
        } catch (Exception failure) {
            if (failure instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            trouble = moved ? trouble : unresolved(failure);
        } finally {
            askedAt = System.nanoTime();
        }
        respite = trouble == null
                ? Duration.ZERO
                : Duration.ofNanos(askedAt - began).multipliedBy(RESPITE - 1L);
        if (trouble != null
                && latest != null
                && !moved
                && warnings != null
                && !Thread.currentThread().isInterrupted()) {
            warnings.warn("The last known login is used for as long as the database accepts it, because "
                    + trouble.getMessage() + ". " + trouble.hint() + ".");
        }
    }

    private Login checked(Login answer) {
        secrets.inspect(answer);
        try {
            DatabaseUrl url = DatabaseUrl.parse(answer.url());
            return url.login(answer.user(), answer.password(), answer.properties());
        } catch (IllegalArgumentException wrong) {
            throw new Refusal(Scope.FATAL, "its url " + wrong.getMessage(), "Correct it at the provider");
        }
    }

    /** The cause is left out, since only this message is sure to be redacted. */
    private Refusal unresolved(Exception failure) {
        String start = "the datasource " + name + " cannot be resolved: ";
        return failure instanceof Refusal own
                ? new Refusal(
                        own.scope() == Scope.FATAL ? Scope.FATAL : Scope.SHARED, start + own.getMessage(), own.hint())
                : new Refusal(Scope.SHARED, start + failure, "Check the provider that datasources.type names");
    }

    /**
     * A database and its provider never get a new password at the same instant. So once a datasource has been seen to
     * work, a refused login may pass. Returns any other error as it is.
     */
    private synchronized SQLException explained(SQLException refused) {
        if (!isAboutLogin(refused)) {
            return refused;
        }
        String message = "the database refuses the login of the datasource " + name + " ("
                + String.valueOf(refused.getMessage()).lines().findFirst().orElse("") + ")";
        if (trouble != null) {
            throw new Refusal(Scope.SHARED, message + ", and " + trouble.getMessage(), trouble.hint(), refused);
        }
        throw new Refusal(
                everAccepted ? Scope.SHARED : Scope.FATAL,
                message,
                "See that the provider has the user and password that the database expects",
                refused);
    }

    private static boolean isAboutLogin(SQLException error) {
        return state(error).startsWith("28");
    }

    private static String state(SQLException error) {
        return Objects.requireNonNullElse(error.getSQLState(), "");
    }
}
