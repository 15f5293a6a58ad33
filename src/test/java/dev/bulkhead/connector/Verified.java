package dev.bulkhead.connector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.engine.verify.Difference;
import dev.bulkhead.engine.verify.TableVerdict;
import dev.bulkhead.engine.verify.Verdict;
import java.util.ArrayList;
import java.util.List;

/** A verification that met no shared failure. */
public record Verified(Verdict verdict) {

    /** @param settings lines of a job file, with dotted keys */
    static Verified compare(Site source, Site sink, String... settings) {
        return of(Copy.job(source, sink, settings).verification().compare());
    }

    static Verified repair(Site source, Site sink, String... settings) {
        return of(Copy.job(source, sink, settings).verification().repair());
    }

    public static Verified of(Verdict verdict) {
        assertThat(verdict.error()).isNull();
        assertThat(verdict.tables()).isNotEmpty();
        return new Verified(verdict);
    }

    /** What is still wrong, such as {@code orders different id=7 [note]}, with the tables' bare names. */
    public List<String> differences() {
        List<String> lines = new ArrayList<>();
        for (TableVerdict table : verdict.tables()) {
            String name = table.tables().get(0).table();
            table.failure().ifPresent(failure -> lines.add(name + " failed: " + failure.message()));
            for (Difference difference : table.found().named()) {
                lines.add(name + " " + difference.sort().label() + " " + difference.keyText()
                        + (difference.rows() == 1 ? "" : " x" + difference.rows())
                        + (difference.columns().isEmpty() ? "" : " " + difference.columns()));
            }
        }
        return lines;
    }

    public void isEqual() {
        assertThat(differences()).isEmpty();
        assertThat(verdict.isEqual()).isTrue();
    }

    public TableVerdict table(String name) {
        return verdict.tables().stream()
                .filter(table -> table.tables().get(0).table().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
