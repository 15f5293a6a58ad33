package dev.bulkhead.connector.postgres.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.connector.postgres.PostgresCase;
import dev.bulkhead.connector.postgres.server.Sessions;
import dev.bulkhead.plugin.Address;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ScriptTest extends PostgresCase {

    @Test
    void whatOnlyANewerServerCanParseIsLeftOut() throws SQLException {
        Script script = new Script().must("CREATE TABLE t (id int)");
        script.may("CREATE INDEX novel ON t (id) WITH SYNTAX TO COME", "index novel");
        script.may("CREATE INDEX plain ON t (id)", "index plain");
        List<String> warnings = new ArrayList<>();
        try (Connection session = Sessions.connect(
                Address.of(sink.url(), sink.user(), null, Map.of()), Map.of("preferQueryMode", "simple"))) {
            session.setAutoCommit(false);
            script.run(session, warnings::add, reason -> reason);
            session.commit();
        }
        assertThat(warnings).singleElement().asString().startsWith("Left out: index novel (syntax error");
        assertThat(sink.rows("SELECT indexname FROM pg_indexes WHERE tablename = 't'"))
                .containsExactly("plain");
    }
}
