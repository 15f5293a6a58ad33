package dev.bulkhead.connector.mysql;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.testing.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** What the tests of this package set up again and again. */
public final class Fixtures {
    private Fixtures() {}

    /** Something to select from, with the numbers from 1 in its column {@code n}. */
    public static String numbers(int count) {
        String digit = IntStream.range(0, 10)
                .mapToObj(value -> "SELECT " + value + " d")
                .collect(joining(" UNION "));
        int places = Integer.toString(count - 1).length();
        String sum = IntStream.range(0, places)
                .mapToObj(place -> "p" + place + ".d * 1" + "0".repeat(place))
                .collect(joining(" + "));
        String tables = IntStream.range(0, places)
                .mapToObj(place -> "(" + digit + ") p" + place)
                .collect(joining(", "));
        return "(SELECT 1 + " + sum + " n FROM " + tables + " HAVING n <= " + count + ") numbers";
    }

    public static ConditionFactory soon() {
        return Awaitility.await()
                .atMost(Duration.ofSeconds(60))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10));
    }

    /** The database as a new user; in each grant, {@code DB} stands for the database. */
    public static TestDatabase userWith(TestDatabase database, String... grants) {
        String user = "u" + UUID.randomUUID().toString().substring(0, 8);
        for (String host : List.of("localhost", "127.0.0.1")) {
            String account = user + "@'" + host + "'";
            database.execute("CREATE USER " + account);
            for (String grant : grants) {
                database.execute("GRANT " + grant.replace("DB", database.name()) + " TO " + account);
            }
        }
        return database.as(user);
    }
}
