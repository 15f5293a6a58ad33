package dev.bulkhead.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectorsTest {

    @TempDir
    Path folder;

    @Test
    void aDamagedJarIsNamed() throws IOException {
        Files.writeString(folder.resolve("driver.jar"), "<html>404</html>");

        assertThatThrownBy(() -> Connectors.load(List.of(folder)))
                .isInstanceOf(PluginException.class)
                .hasMessageContaining("driver.jar is not a readable jar");
    }

    @ParameterizedTest
    @ValueSource(strings = {"java.sql.Driver", "dev.bulkhead.plugin.Connector"})
    void aJarThatLacksItsOwnClassIsRefused(String service) throws IOException {
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(folder.resolve("half.jar")))) {
            jar.putNextEntry(new JarEntry("META-INF/services/" + service));
            jar.write("com.example.Absent".getBytes(UTF_8));
        }

        assertThatThrownBy(() -> Connectors.load(List.of(folder)))
                .isInstanceOf(PluginException.class)
                .hasMessageContainingAll(folder.toString(), "com.example.Absent");
    }
}
