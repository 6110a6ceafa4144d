package rekal.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import rekal.testkit.ClaudeTranscript;

/** The installed page in a headless Chromium. */
@Execution(ExecutionMode.SAME_THREAD)
class PageIT {
    private static final String HOSTILE =
            "<script>document.title='run'</script> <img src=x onerror=\"document.title='run'\"> [click](javascript:alert(1)) ![pixel](http://127.0.0.1:9/pixel.png)";
    private static final String CODE = "// <b>not bold</b>\nint attemptsBeforeGivingUpForGood = 12;\n";

    @TempDir
    static Path directory;

    private static Installed sandbox;
    private static ClaudeTranscript lengthy;
    private static Process server;
    private static String address;
    private static ChromeDriver browser;

    private static Optional<Path> onPath(String program) {
        return Stream.of(System.getenv("PATH").split(":"))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst();
    }

    @BeforeAll
    static void open() throws IOException {
        assumeTrue(
                onPath("chromium").isPresent() && onPath("chromedriver").isPresent(),
                "needs chromium and chromedriver");
        sandbox = new Installed(directory, "repo");
        ClaudeTranscript session = sandbox.claude();
        session.time = Instant.now().minusSeconds(60);
        session.human("Give the zeppelin twelve attempts in __init__.py. " + HOSTILE)
                .edit(sandbox.folder.resolve("Retry.java"), CODE)
                .assistant("**Twelve** attempts, because support promises delivery within the hour.\n\n```html\n"
                        + HOSTILE + "\n```\n\n" + HOSTILE);
        lengthy = sandbox.claude();
        IntStream.range(0, 1000)
                .forEach(step -> lengthy.human("Step " + step)
                        .assistant("It is done.\n\n" + "- one more point\n".repeat(step % 20)));
        sandbox.git("commit", "--allow-empty", "--message", "By hand");
        sandbox.commitText("Retry.java", CODE);
        sandbox.rekal("init").succeeded();
        sandbox.rekal("freeze", "-m", "A first try").succeeded();
        server = sandbox.builder(sandbox.folder, List.of(sandbox.program, "ui", "--no-open"))
                .start();
        address = server.inputReader().readLine();

        // With the driver named, Selenium looks for none on the network.
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(
                                onPath("chromedriver").orElseThrow().toFile())
                        .withEnvironment(Map.of("HOME", sandbox.home.toString()))
                        .build(),
                new ChromeOptions()
                        .setBinary(onPath("chromium").orElseThrow().toFile())
                        .addArguments(
                                "--headless",
                                // Chromium's sandbox does not start as root, or in most containers.
                                "--no-sandbox",
                                "--disable-gpu",
                                "--disable-quic",
                                "--disable-dev-shm-usage",
                                "--no-first-run",
                                "--disable-background-networking",
                                "--disable-component-update",
                                "--disable-sync",
                                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                                "--window-size=1280,900",
                                "--user-data-dir=" + directory.resolve("chromium")));
        browser.manage().timeouts().implicitlyWait(Duration.ofSeconds(30));
    }

    @AfterAll
    static void close() {
        Optional.ofNullable(browser).ifPresent(ChromeDriver::quit);
        Optional.ofNullable(server).ifPresent(Process::destroy);
        Optional.ofNullable(sandbox).ifPresent(Installed::close);
    }

    private static WebElement find(String selector) {
        return browser.findElement(By.cssSelector(selector));
    }

    private static void assertOnlyText() {
        assertThat(
                        browser.executeScript(
                                "return document.querySelectorAll('main :is(script, img, b:not(.call b), [href^=javascript])').length"))
                .isEqualTo(0L);
        assertThat(browser.getTitle()).endsWith("rekal");
        assertThat(browser.manage().logs().get("browser").getAll()).isEmpty();
    }

    @Test
    void fromASearchToATurnToItsCommitToALinesWhy() {
        browser.get(address);
        find("input.query").sendKeys("zeppelin");
        Installed.await(
                "the word is marked",
                () -> "zeppelin"
                        .equals(browser.executeScript(
                                "return document.querySelector('[aria-busy=false] mark')?.textContent")));
        assertOnlyText();
        find("input.query").sendKeys(Keys.ARROW_DOWN);
        browser.switchTo().activeElement().sendKeys(Keys.ENTER);

        assertThat(find(".turn.linked").getText()).contains(HOSTILE);
        assertThat(find(".turn.linked").getText()).contains("__init__.py");
        assertThat(find("#turn-1 strong").getText()).isEqualTo("Twelve");
        assertThat(find("#turn-1 pre:has(.hljs-name)").getText()).isEqualTo(HOSTILE);
        find(".calls summary").click();
        assertThat(find(".call").getText()).isEqualTo("Write Retry.java");
        assertOnlyText();

        find(".event.made").click();
        assertThat(find("main.commit .added").getText()).contains("<b>not bold</b>");
        find(".added + .added a").click();
        assertThat(find(".why:has(.card.reason)").getText()).contains("support promises delivery");
        assertThat(find(".line.linked").getText()).contains("attemptsBeforeGivingUpForGood");
        assertOnlyText();
    }

    @Test
    void aLongSessionOpensAtTheLinkedTurn() {
        browser.get(address + "#/session?id=" + lengthy.id + "&turn=1700");
        assertThat(find(".turn.linked").getText()).contains("Step 850");
        assertThat(((Number)
                                browser.executeAsyncScript(
                                        "setTimeout(() => arguments[0](document.querySelector('.linked').getBoundingClientRect().top), 300)"))
                        .intValue())
                .isBetween(40, 200);
    }

    @Test
    void aDigestLeadsToItsTurnsAndIsOfferedAsMarkdown() {
        browser.get(address + "#/digest?target=HEAD");
        assertThat(find("main.digest .card").getText()).contains("support promises delivery");
        assertOnlyText();
        find("button.more").click();
        assertThat(find("textarea").getDomProperty("value")).contains("### Goals", "support promises delivery");
        find("main.digest .card a").click();
        assertThat(find(".turn.linked").getText()).contains("Give the zeppelin");
    }

    @Test
    void theTimelineAndTheReportShow() {
        browser.get(address + "#/timeline");
        assertThat(find(".entry.plain").getText()).contains("By hand");
        find(".entry.frozen a").click();
        assertThat(find("main.snapshot h1").getText()).isEqualTo("A first try");
        find("body").sendKeys("4");
        assertThat(find(".tiles").getText()).contains("100%");
        assertOnlyText();
    }
}
