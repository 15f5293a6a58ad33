package dev.bulkhead;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {

    /** A package may use those on the levels before its own. */
    private static final List<List<String>> LEVELS = List.of(
            List.of("model"),
            List.of("option", "json"),
            List.of("plugin"),
            List.of("storage", "edge"),
            List.of("format"),
            List.of("outlet"),
            List.of("staging"),
            List.of("connector", "transform", "state", "seatunnel"),
            List.of("job"),
            List.of("engine"),
            List.of("routing"),
            List.of("agent", "assist"),
            List.of("http"),
            List.of("api", "camel"),
            List.of("cli"));

    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.bulkhead");

    @Test
    void everyPackageHasItsLevel() {
        classes().should().resideInAnyPackage(packages(LEVELS, "")).check(SOURCE);
    }

    @Test
    void dependenciesPointUpTheList() {
        for (int level = 0; level < LEVELS.size(); level++) {
            for (String name : LEVELS.get(level)) {
                noClasses()
                        .that()
                        .resideInAPackage("dev.bulkhead." + name + "..")
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage(packages(LEVELS.subList(level, LEVELS.size()), name))
                        .check(SOURCE);
            }
        }
    }

    @Test
    void theLargePackagesFormNoCycleWithin() {
        List<String> large = List.of("connector", "seatunnel", "job", "engine", "routing", "agent", "assist", "cli");
        slices().matching("dev.bulkhead.(**)")
                .should()
                .beFreeOfCycles()
                .check(SOURCE.that(resideInAnyPackage(packages(List.of(large), ""))));
    }

    @Test
    void onlyRoutingAndTheComponentKnowCamel() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.bulkhead.routing..", "dev.bulkhead.camel..")
                .should()
                .dependOnClassesThat(resideInAPackage("org.apache.camel.."))
                .check(SOURCE);
    }

    @Test
    void connectorsAreKnownByTheirInterfacesAlone() {
        onlyWithin("dev.bulkhead.connector..", "dev.bulkhead.connector..");
    }

    @Test
    void onlyConnectorsAndStoresKnowDrivers() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.bulkhead.connector..", "dev.bulkhead.state..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.postgresql..", "org.mariadb..", "org.h2..")
                .check(SOURCE);
    }

    @Test
    void thereIsNoStaticState() {
        fields().that().areStatic().should().beFinal().check(SOURCE);
    }

    private static void onlyWithin(String users, String used) {
        noClasses()
                .that()
                .resideOutsideOfPackage(users)
                .should()
                .dependOnClassesThat(resideInAPackage(used))
                .check(SOURCE);
    }

    private static String[] packages(List<List<String>> levels, String except) {
        return levels.stream()
                .flatMap(List::stream)
                .filter(name -> !name.equals(except))
                .map(name -> "dev.bulkhead." + name + "..")
                .toArray(String[]::new);
    }
}
