package dev.bulkhead.job.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.job.Secrets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "source.password: tulip/7",
                "source.properties.sslPassword: tulip/7",
                "source.properties: {accessToken: tulip/7}",
                "camel.component.kafka.sslKeystoreKey: tulip/7",
                "source.properties.ssl.keystore.key: tulip/7",
                "source.properties.sasl.jaas.config: M required username=u password=tulip/7;",
                "source.properties.sasl.jaas.config: M required username='u' password='tulip/7';",
                "source.properties.sasl.jaas.config: M required clientId=\"h\" clientSecret = \"tulip\\/7\";",
                "summary.url: mysql://u:tulip%2F7@h/d",
                "summary.url: jdbc:postgresql://h/d?ssl=true&password=tulip%2F7&x=1",
                "summary.url: jdbc:h2:mem:x;PASSWORD=tulip/7;MODE=MySQL",
                "summary.url: jdbc:mssql://h;pwd={tulip/7};a=b",
                "summary.url: jdbc:mysql://address=(host=h)(password=tulip/7)/d",
                "summary.url: jdbc:mongo://u:tulip/7@h/d"
            })
    void findsAPasswordWhereverItIsWritten(String line) {
        assertThat(Jobs.parse(Jobs.ENDS + line).secrets().redact("true, h, u: tulip/7!"))
                .isEqualTo("true, h, u: ***!");
    }

    @Test
    void findsThePasswordOfAnOracleUrl() {
        SecretFinder finder = new SecretFinder();
        finder.inspect(LoginOptions.URL, "", "jdbc:oracle:thin:scott/Tiger7@//h:1521/d");

        assertThat(finder.secrets().redact("scott/Tiger7@")).isEqualTo("scott/***@");
    }

    @Test
    void aCommonWordIsHiddenOnlyWhereItStandsAlone() {
        assertThat(new Secrets(List.of("app", "postgres")).redact("jdbc:postgresql: app_users, append, password=app"))
                .isEqualTo("jdbc:postgresql: app_users, append, password=***");
    }

    @Test
    void anyOtherSecretIsHiddenEverywhereEvenWhereTwoOverlap() {
        assertThat(new Secrets(List.of("Tulip7", "7-rose", "")).redact("xTulip7-rosey"))
                .isEqualTo("x***y");
    }
}
