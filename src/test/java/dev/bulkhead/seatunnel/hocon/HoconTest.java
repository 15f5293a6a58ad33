package dev.bulkhead.seatunnel.hocon;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigUtil;
import dev.bulkhead.option.Value;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HoconTest {

    private static final Map<String, String> FILES = Map.of(
            "jobs/db.conf",
            "{\n db { user = app }\n}",
            "jobs/loop.conf",
            "include \"loop\"",
            "jobs/bad.conf",
            "\na = b:c");

    @Test
    void keysStayAsTheyAreWritten() {
        assertThat(read("z { b = 1, a.b = 2, \"x y\".z = 3 }, z { b = 4 }\n2 = x\n10 = y\nmy key: [ {b=1, a=2}\n c ]"))
                .isEqualTo("{z={b=1, a.b=2, x y.z=3}, z={b=4}, 2=x, 10=y, my key=[{b=1, a=2}, c]}");
    }

    @Test
    void valuesStayAsTheyAreWritten() {
        assertThat(
                        read(
                                "a = 0123\nb = 1.50\nc = 5400-5408 // why\nd = null\ne =\n two  words # }\nf\n{ g = 1e3 }\nh = include"))
                .isEqualTo("{a=0123, b=1.50, c=5400-5408, d=NULL, e=two  words, f={g=1e3}, h=include}");
        assertThat(read("q = \"\"\"select \"a\" # {\n from \\d\"\"\"\"\r\nr = \"//\""))
                .isEqualTo("{q=select \"a\" # {\n from \\d\", r=//}");
    }

    @Test
    void variablesAreLeftToTheirReaders() {
        assertThat(read("a = ${x}, b = ${x:1,2}_t, c = \"${x:y}\", d = [${?x}], e = ${t:${table_name}}"))
                .isEqualTo("{a=${x}, b=${x:1,2}_t, c=${x:y}, d=[${?x}], e=${t:${table_name}}}");
    }

    @Test
    void earlierKeysAndLocalFilesAreSubstituted() {
        assertThat(read("include \"db.conf\"\na = ${db} { user = other }\nb = ${db.user}\"!\""))
                .isEqualTo("{db={user=app}, a={user=app, user=other}, b=app!}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"url(\"file:///db.conf\")", "\"file:///db.conf\"", "required(classpath(\"db.conf\"))"})
    void onlyFilesAreIncluded(String what) {
        assertThat(mistake("\ninclude " + what)).startsWith("line 2: include takes only a local file");
    }

    @Test
    void faultsNameTheirLineAndNoValue() {
        assertThat(mistake("q = \"\"\"\n\n\"\"\"\npassword = hunter@2"))
                .startsWith("line 4:")
                .doesNotContain("hunter");
        assertThat(mistake("a = \"\\d\"")).contains("write a backslash");
        assertThat(mistake("a {\n b = 1\n")).contains("is closed");
        assertThat(mistake("a { }\n}")).startsWith("line 2: this } closes nothing");
        assertThat(mistake("include \"bad.conf\"")).startsWith("line 2 of bad.conf:");
        assertThat(mistake("include \"gone.conf\"")).contains("gone.conf does not exist");
    }

    @Test
    void thereAreLimits() {
        assertThat(mistake("a = " + "[".repeat(10_000))).contains("at most 32 deep");
        assertThat(mistake("include \"loop\"")).contains("more than 100 files");
        assertThat(mistake("a = x\n" + "a = ${a}${a}\n".repeat(40))).contains("32 MB");
    }

    @Test
    void anyQuotedTextComesBack() {
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            String key = noise(random);
            String value = noise(random);
            assertThat(read(ConfigUtil.quoteString(key) + " = " + ConfigUtil.quoteString(value)))
                    .isEqualTo("{" + key + "=" + value + "}");
        }
    }

    @Test
    void noiseIsReadOrRefused() {
        Random random = new Random(2);
        for (int round = 0; round < 3000; round++) {
            String text = "a" + noise(random);
            try {
                assertThat(read(text)).as(text).startsWith("{");
            } catch (Unreadable refused) {
                assertThat(refused.mistake().message()).as(text).isNotBlank();
            }
        }
    }

    private static String noise(Random random) {
        List<String> pieces = List.of(
                "a", "é", "1", ".", " ", "\n", "=", "=", ":", ",", "{", "}", "[", "]", "\"", "\"\"\"", "\\", "#", "/",
                "+", "$", "${a}", "include");
        return random.ints(random.nextInt(9), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(Collectors.joining());
    }

    private static String mistake(String text) {
        try {
            return "read as " + read(text);
        } catch (Unreadable refused) {
            return refused.mistake().toString();
        }
    }

    private static String read(String text) {
        return spelled(new Hocon(Path.of("jobs/job.conf"), text, file -> {
                    String included = FILES.get(file.toString());
                    if (included == null) {
                        throw new IOException("does not exist");
                    }
                    return included;
                })
                .root());
    }

    private static String spelled(Value value) {
        if (value instanceof Value.Mapping map) {
            return map.entries().stream()
                    .map(entry -> entry.key() + "=" + spelled(entry.value()))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        if (value instanceof Value.Sequence list) {
            return list.items().stream().map(HoconTest::spelled).toList().toString();
        }
        return value instanceof Value.Scalar scalar ? scalar.text() : "NULL";
    }
}
