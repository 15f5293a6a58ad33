package dev.bulkhead.http;

import static dev.bulkhead.http.Served.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.openqa.selenium.Keys.ENTER;
import static org.openqa.selenium.Keys.TAB;

import dev.bulkhead.job.HttpSpec;
import dev.bulkhead.model.TableState;
import dev.bulkhead.model.WorkerStatus;
import dev.bulkhead.testing.Browser;
import dev.bulkhead.testing.TestAgents;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.interactions.Actions;

/** It leaves pictures of the pages in {@code target/console}. */
class ConsoleTest {
    private static final String MARKUP = "<img src=x onerror=alert(1)>/*#?";
    private static final String QUOTED = '"' + MARKUP + '"';

    private static ChromeDriver browser;

    @BeforeAll
    static void startBrowser() {
        browser = Browser.start();
    }

    @AfterAll
    static void quitBrowser() {
        browser.quit();
    }

    @Test
    void anOperatorSeesWhyTablesFailAndMendsThem() throws IOException {
        try (Served served = new Served()) {
            served.job.set("multi_table.heal_interval", "1h");
            Caller caller = served.start("a", "b", QUOTED);
            open(caller);
            until(() -> assertThat(all("#tiles .STREAMING")).hasSize(3));
            assertThat(browser.getCurrentUrl()).doesNotContain(caller.token());

            served.spoil("a");
            served.spoil(QUOTED);

            until(() ->
                    assertThat(text("#causes")).contains("2 tables failed in runtime_write", MARKUP, "picky", "Hint:"));
            assertThat(all("#tiles .QUARANTINED")).hasSize(2);
            one("#mending summary").click();
            until(() -> assertThat(text("#all-remedies"))
                    .contains("Destructive:", "\"a\" DROP CONSTRAINT", QUOTED + " DROP CONSTRAINT"));
            assertNoMarkup();
            picture("remedies");
            until(() -> browser.findElement(By.cssSelector("#causes"))
                    .findElement(By.partialLinkText("<img"))
                    .click());
            until(() -> assertThat(text("#table")).contains("public." + MARKUP, "picky"));
            until(() -> assertThat(text("#remedies li:last-child pre"))
                    .contains(QUOTED + " DROP CONSTRAINT")
                    .doesNotContain("\"a\""));
            assertNoMarkup();
            picture("table");
            served.sink.execute(text("#remedies li:last-child pre"));
            browser.navigate().back();
            until(() -> one("#causes button").sendKeys(ENTER));
            until(() -> assertThat(text("#outcome")).startsWith("Retrying"));
            until(() -> assertThat(all("#tiles .QUARANTINED")).hasSize(1));
        }
    }

    @Test
    void aTablesPageShowsItsLettersAndHistoryAndSteersIt() throws IOException {
        try (Served served = new Served()) {
            served.job.set("dead_letters.enabled", "true");
            open(served.start("a", "b"));
            served.spoil("a");
            served.source.execute("ALTER TABLE a ADD \"<i>\" int; INSERT INTO a VALUES (12)");
            until(() -> assertThat(all("#rows tr")).hasSize(2));

            new Actions(browser)
                    .sendKeys("/", "public.a", TAB.toString().repeat(10), ENTER)
                    .perform();

            until(() -> assertThat(text("#letters")).contains("picky", "The oldest 1 of 1"));
            until(() -> assertThat(text("#history")).contains("<i>"));
            assertNoMarkup();
            new Actions(browser).sendKeys(TAB, ENTER).perform();
            until(() -> assertThat(text("#facts")).contains("paused"));
            new Actions(browser).sendKeys(TAB, ENTER).perform();
            until(() -> assertThat(text("#facts")).contains("streaming"));

            served.sink.execute("DELETE FROM a; ALTER TABLE a DROP CONSTRAINT picky");
            one("[data-order=resync]").click();
            browser.switchTo().alert().accept();
            until(() -> assertThat(served.sink.value("SELECT count(*) FROM a")).isEqualTo("12"));
        }
    }

    @Test
    void tenThousandTablesCanBeSearchedAndSorted() throws IOException {
        FakeControl job = new FakeControl();
        job.tables = IntStream.rangeClosed(1, 10_000)
                .mapToObj(number -> FakeControl.table(
                        "s",
                        "t" + number,
                        number % 997 == 0 ? TableState.QUARANTINED : TableState.STREAMING,
                        number,
                        0))
                .toList();
        try (Endpoint endpoint = Endpoint.open(new HttpSpec("127.0.0.1", 0), job)) {
            open(Caller.of(endpoint));
            until(() -> assertThat(text("#range")).isEqualTo("1–50 of 10,000"));
            assertThat(browser.executeScript("return document.querySelectorAll('#tiles a').length"))
                    .isEqualTo(10_000L);
            assertThat(text("#rows a")).isEqualTo("s.t997");
            picture("ten-thousand");

            one("#columns th:nth-child(4) button").click();
            assertThat(text("#rows a")).isEqualTo("s.t10000");
            one("#next").click();
            assertThat(text("#rows a")).isEqualTo("s.t9950");
            one("#search").sendKeys("ROOM t19");
            assertThat(text("#range")).isEqualTo("1–1 of 1");
            assertThat(text("#rows a")).isEqualTo("s.t1994");
        }
    }

    @Test
    void itShowsAClustersWorkersAndWhoHasEachTable() throws IOException {
        FakeControl job = new FakeControl();
        job.workers = List.of(
                new WorkerStatus("north", WorkerStatus.Role.LEADER),
                new WorkerStatus(MARKUP, WorkerStatus.Role.FOLLOWER),
                new WorkerStatus("spare", WorkerStatus.Role.STANDBY));
        job.tables = List.of(
                FakeControl.streaming("s", "a").at("north"),
                FakeControl.streaming("s", "b").at("north"),
                FakeControl.table("s", "c", TableState.QUARANTINED, 0, 0).at(MARKUP));
        try (Endpoint endpoint = Endpoint.open(new HttpSpec("127.0.0.1", 0), job)) {
            open(Caller.of(endpoint));
            until(() -> assertThat(text("#workers"))
                    .contains("north leader 2 0 14", MARKUP + " follower 1 1 7", "spare standby 0 0 0"));
            assertNoMarkup();
            picture("workers");
            one("#search").sendKeys("north");
            assertThat(text("#range")).isEqualTo("1–2 of 2");
            until(() -> one("#rows a").click());
            until(() -> assertThat(text("#facts")).contains("north"));
        }
    }

    @Test
    void agentsAreShownWithTheirRateSpoolAndProblems() throws IOException {
        FakeControl job = new FakeControl();
        job.tables = List.of(FakeControl.streaming("s", "a"));
        try (Endpoint endpoint = Endpoint.open(new HttpSpec("127.0.0.1", 0), job)) {
            open(Caller.of(endpoint));
            until(() -> assertThat(all("#rows tr")).hasSize(1));
            assertThat(one("#agents-section").isDisplayed()).isFalse();

            job.agents = TestAgents.withProblem(MARKUP);

            until(() -> assertThat(text("#agents"))
                    .contains("web-1 connected 10.0.0.1", "1,250 9,000 2 MB 25%", "web-2 gone 10.0.0.2", "2026"));
            assertThat(text("#agent-problems")).isEqualTo("web-1, input app: " + MARKUP);
            assertNoMarkup();
            picture("agents");
        }
    }

    @Test
    void itAsksForATokenAndSaysWhenTheJobRefusesOrIsGone() throws IOException {
        FakeControl job = new FakeControl();
        job.tables = List.of(FakeControl.streaming("s", "t"));
        String reading = "only-looking-4410";
        try (Endpoint endpoint = Endpoint.open(
                new HttpSpec("127.0.0.1", 0, Optional.empty(), Optional.of(reading), Optional.empty()), job)) {
            browser.get(endpoint.file().url() + "/#table=s.t");
            until(() -> one("#token").sendKeys("wrong", ENTER));
            until(() -> assertThat(text("#trouble")).contains("does not open"));
            one("#token").sendKeys(reading, ENTER);
            until(() -> one("[data-order=pause]").click());

            until(() -> assertThat(text("#outcome")).contains("can only look"));
            assertThat(job.orders).isEmpty();
        }
        until(() -> assertThat(text("#trouble")).contains("does not answer"));
    }

    private static void open(Caller caller) {
        browser.get(caller.url() + "/#token=" + caller.token());
    }

    private static void assertNoMarkup() {
        assertThat(all("main img, main i, .message *, td b")).isEmpty();
    }

    private static void picture(String name) throws IOException {
        for (String scheme : List.of("dark", "light")) {
            browser.executeCdpCommand(
                    "Emulation.setEmulatedMedia",
                    Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
            Files.write(
                    Files.createDirectories(Path.of("target/console")).resolve(name + "-" + scheme + ".png"),
                    browser.getScreenshotAs(OutputType.BYTES));
        }
    }

    private static String text(String selector) {
        return one(selector).getText();
    }

    private static WebElement one(String selector) {
        return browser.findElement(By.cssSelector(selector));
    }

    private static List<WebElement> all(String selector) {
        return browser.findElements(By.cssSelector(selector));
    }
}
