package dev.bulkhead.job.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.Login;
import java.io.IOException;
import java.net.URL;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When the provider is asked, and what follows from its answers. */
class DatasourceTest {

    private static final String URL = "jdbc:postgresql://db1/shop";

    private final SecretFinder secrets = new SecretFinder();
    private final AtomicInteger questions = new AtomicInteger();
    private volatile Callable<Login> provider = () -> login(URL, "First-1");
    private volatile String expected = "First-1";
    private Datasource datasource = keptFor(Duration.ofHours(1));

    @Test
    void aThousandConnectionsAskOnceAndOnceMoreAfterARotation() {
        IntStream.range(0, 1000).parallel().forEach(any -> connect());
        assertThat(questions).hasValue(1);

        rotate("Second-2");
        IntStream.range(0, 1000).parallel().forEach(any -> connect());

        assertThat(questions.get()).isBetween(2, 2 + Runtime.getRuntime().availableProcessors());
        assertThat(secrets.secrets().redact("First-1, Second-2")).isEqualTo("***, ***");
    }

    @Test
    void anOldAnswerIsReplacedWhileItStillWorks() {
        datasource = keptFor(Duration.ZERO);
        connect();
        provider = () -> login(URL, "Second-2");

        assertThat(datasource.login().password()).isEqualTo("Second-2");
    }

    @Test
    void aLoginThatNeverWorkedIsFatalAndOneThatDidMayPass() {
        expected = "Other-0";
        assertThat(refusal().scope()).isEqualTo(Scope.FATAL);

        expected = "First-1";
        connect();
        expected = "Second-2";
        assertThat(refusal().scope()).isEqualTo(Scope.SHARED);

        rotate("Second-2");
        assertThat(connect()).isEqualTo(URL);
    }

    @Test
    void theLastAnswerServesWhileTheProviderIsDown() {
        datasource = keptFor(Duration.ZERO);
        connect();
        provider = () -> {
            throw new IOException("away");
        };
        assertThat(connect()).isEqualTo(URL);

        expected = "Second-2";
        assertThat(refusal()).hasMessageContainingAll("refuses the login", "away");
        assertThat(refusal().scope()).isEqualTo(Scope.SHARED);
    }

    @Test
    void aProviderThatFailsSlowlyDoesNotHoldUpEveryConnection() {
        datasource = keptFor(Duration.ZERO);
        connect();
        provider = () -> new CompletableFuture<Login>().get(300, TimeUnit.MILLISECONDS);

        IntStream.range(0, 5).forEach(any -> connect());

        assertThat(questions).hasValue(2);
    }

    @Test
    void aServerThatIsDownIsNoReasonToAsk() {
        SQLException down = new SQLException("no route", "08001");

        assertThatThrownBy(() -> datasource.logIn(login -> {
                    throw down;
                }))
                .isSameAs(down);
        assertThat(questions).hasValue(1);
    }

    @Test
    void anotherUrlEndsTheJobAndGetsNoConnection() {
        datasource = keptFor(Duration.ZERO);
        connect();
        provider = () -> login("jdbc:postgresql://db2/shop", "First-1");

        assertThat(refusal()).hasMessageContaining("URL of the datasource shop has changed");
        assertThat(refusal().scope()).isEqualTo(Scope.FATAL);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgresql://a:Old-1@h/d                      | postgresql://b:New-2@h/d
            jdbc:postgresql://h/d?user=a&password=Old-1   | jdbc:postgresql://h/d?user=b&password=New-2
            jdbc:sqlserver://h;user=a;password=Old-1;x=1  | jdbc:sqlserver://h;user=b;password=New-2;x=1
            jdbc:oracle:thin:a/Old-1@h:1521/d             | jdbc:oracle:thin:b/New-2@h:1521/d
            """)
    void aLoginInsideTheUrlMayChange(String before, String after) {
        datasource = keptFor(Duration.ZERO);
        provider = () -> new Login(before, null, null, Map.of());
        datasource.login();
        provider = () -> new Login(after, null, null, Map.of("sslpassword", "Key-3"));
        Login now = datasource.login();

        assertThat(now.url() + now.password()).contains("New-2");
        assertThat(secrets.secrets().redact("Old-1 New-2 Key-3")).isEqualTo("*** *** ***");
    }

    private Datasource keptFor(Duration maxAge) {
        return new Datasource(
                "shop",
                name -> {
                    questions.incrementAndGet();
                    return provider.call();
                },
                maxAge,
                secrets);
    }

    private void rotate(String password) {
        expected = password;
        provider = () -> login(URL, password);
    }

    private String connect() {
        try {
            return datasource.logIn(login -> {
                if (!expected.equals(login.password())) {
                    throw new SQLException("wrong password", "28P01");
                }
                return login.url();
            });
        } catch (SQLException unexplained) {
            throw new AssertionError(unexplained);
        }
    }

    private Refusal refusal() {
        return catchThrowableOfType(Refusal.class, this::connect);
    }

    private static Login login(String url, String password) {
        return new Login(url, "app", password, Map.of());
    }
}
