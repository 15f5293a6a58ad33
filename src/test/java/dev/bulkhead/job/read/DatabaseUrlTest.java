package dev.bulkhead.job.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URLEncoder;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseUrlTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgres://h | jdbc:postgresql://h/ | |
            PostgreSQL://app@h:5433/shop?sslmode=require | jdbc:postgresql://h:5433/shop?sslmode=require | app |
            postgresql://a%40b:p%2F+%@ss@[::1]:1,h2/c++ | jdbc:postgresql://[::1]:1,h2/c%2B%2B | a@b | p/+%@ss
            postgresql://h/d?user=a@b&password=c%26d&connect_timeout=5 | jdbc:postgresql://h/d?connectTimeout=5 | a@b | c&d
            mysql://u:a:b#c@h/my%20db?ssl-mode=REQUIRED | jdbc:mysql://h/my db?sslMode=REQUIRED | u | a:b#c
            jdbc:mariadb://u:p@h/d | jdbc:mariadb://h/d | u | p
            jdbc:postgres://h/d?password=a@b | jdbc:postgresql://h/d?password=a@b | |
            jdbc:h2:mem:x;MODE=MySQL | jdbc:h2:mem:x;MODE=MySQL | |
            """)
    void becomesAJdbcUrlAndALogin(String typed, String jdbc, String user, String password) {
        DatabaseUrl url = DatabaseUrl.parse(typed);

        assertThat(Arrays.asList(url.jdbc(), url.user(), url.password())).containsExactly(jdbc, user, password);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mysql://u:1/2@h/d",
                "mysql://u:1?2@h/d",
                "mysql://u:a@b/c@h/d",
                "postgresql:///d",
                "mysql://u:p",
                "jdbc:",
                "h/d"
            })
    void refusesAUrlWhoseHostIsInDoubt(String typed) {
        assertThatThrownBy(() -> DatabaseUrl.parse(typed)).hasMessageStartingWith("must ");
    }

    @Test
    void anyEncodedPasswordArrives() {
        Random random = new Random(2);
        for (int round = 0; round < 500; round++) {
            String password = random.ints(1 + random.nextInt(12), 1, 300)
                    .mapToObj(Character::toString)
                    .collect(joining());
            String encoded = URLEncoder.encode(password, UTF_8).replace("+", "%20");

            assertThat(DatabaseUrl.parse("mysql://u:" + encoded + "@h/d").password())
                    .isEqualTo(password);
        }
    }
}
