package rekal.editors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;
import rekal.bench.measure.Driver;
import rekal.testkit.Browser;
import rekal.testkit.Needs;
import rekal.testkit.Sandbox;

/** The packaged extension in real VS Code, served by code-server to Chromium. It leaves a screenshot in {@code editors/target}. */
@Tag("editors")
@Needs({"code-server", "chromium", "chromedriver"})
class VsCodeIT {
    private static final String SETTINGS = """
            {"telemetry.telemetryLevel": "off", "update.mode": "none", "extensions.autoCheckUpdates": false,
             "extensions.autoUpdate": false, "extensions.ignoreRecommendations": true, "workbench.enableExperiments": false,
             "chat.disableAIFeatures": true, "git.enabled": false, "workbench.startupEditor": "none", "files.autoSave": "off",
             "workbench.secondarySideBar.defaultVisibility": "hidden", "editor.minimap.enabled": false,
             "editor.stickyScroll.enabled": false, "editor.quickSuggestions": false, "editor.hover.above": false}
            """;
    private static final String GUTTER = ".glyph-margin-widgets [class*=TextEditorDecorationType]";
    private static final String HOVER = ".monaco-hover:not(.hidden) .hover-contents:has(a)";

    @TempDir
    Path directory;

    private Browser browser;

    @Test
    void aHoverShowsTheReasonAlsoBelowTypedLinesAndTheRestLeadsToTheConversation() throws Exception {
        Path extension = Staged.CHECKOUT.resolve("editors/vscode/rekal.vsix");
        int port = freePort();
        try (Staged staged = Staged.in(directory);
                Browser started = Browser.start(directory)) {
            browser = started;
            Driver driver = staged.driver();
            Sandbox.write(driver.corpus().home().resolve(".local/share/code-server/User/settings.json"), SETTINGS);
            Files.createSymbolicLink(
                    Files.createDirectories(driver.corpus().home().resolve(".local/bin"))
                            .resolve("rekal"),
                    Staged.PROGRAM);
            driver.run("env", codeServer(driver, "--install-extension", extension.toString()));
            Process server = driver.start(
                    driver.corpus().repository(),
                    "env",
                    codeServer(
                            driver, "--auth", "none", "--bind-addr", "127.0.0.1:" + port, "--disable-workspace-trust"));
            try {
                use(staged, "http://127.0.0.1:" + port);
                showTheDemo(driver, "http://127.0.0.1:" + port);
            } finally {
                screenshot("last.png");
                server.descendants().forEach(ProcessHandle::destroy);
                server.destroy();
            }
        }
    }

    private void use(Staged staged, String address) {
        Staged.Line line = staged.explainedLine();
        Path repository = staged.driver().corpus().repository();
        staged.driver()
                .run(
                        "curl",
                        "--silent",
                        "--noproxy",
                        "*",
                        "--retry",
                        "60",
                        "--retry-delay",
                        "1",
                        "--retry-connrefused",
                        address + "/healthz");
        open(address, repository, line.file());
        // From a little above, so that the start of the line's block is in view.
        choose(":" + (line.number() - 10), "line " + (line.number() - 10));
        new Actions(browser.driver())
                .sendKeys(Keys.ARROW_DOWN.toString().repeat(10) + Keys.HOME)
                .perform();
        browser.find(".codelens-decoration a");
        choose(">rekal: Toggle the Session Gutter", "Gutter");
        browser.find(GUTTER);

        String saved = hover();
        line.assertExplainedBy(saved);

        choose(":1", "line 1");
        new Actions(browser.driver()).sendKeys("// größe, typed by hand\n\n\n").perform();
        choose(":" + (line.number() + 3), "line " + (line.number() + 3));
        assertThat(hover()).isEqualTo(saved);

        browser.find(HOVER + " a").click();
        String conversation =
                browser.find(".tab.active[aria-label*='.rekal.txt']").getText();
        browser.await("document.querySelector('.view-lines').textContent.includes('##')");
        choose(">View: Revert and Close Editor", "Revert");
        browser.find(".tab.active.dirty");
        choose(">View: Revert and Close Editor", "Revert");
        browser.await("!document.querySelector('.tab')");

        choose(">rekal: Search This Repository", "Conversations");
        browser.find(".quick-input-box input[placeholder^='Ask why']")
                .sendKeys(saved.lines().findFirst().orElseThrow(), Keys.ENTER);
        assertThat(browser.find(".tab.active[aria-label*='.rekal.txt']").getText())
                .isEqualTo(conversation);
    }

    /** The manual's picture. */
    private void showTheDemo(Driver driver, String address) {
        Path demo = directory.resolve("shop");
        driver.rekal("demo", demo.toString());
        driver.run("git", "-C", demo.toString(), "config", "rekal.background", "false");
        browser.driver().manage().window().setSize(new Dimension(1000, 640));
        open(address, demo, demo.resolve("src/AccountCache.java"));
        choose(">View: Toggle Primary Side Bar Visibility", "Side Bar");
        browser.find(".codelens-decoration a");
        browser.find(GUTTER);
        choose(":5:27", "line 5");
        assertThat(hover()).contains("a suspension takes effect");
        screenshot("editor.png");
    }

    private void open(String address, Path folder, Path file) {
        String opening = "[[\"openFile\",\"" + address.replace("http", "vscode-remote") + file + "\"]]";
        browser.driver().get(address + "/?folder=" + folder + "&payload=" + URLEncoder.encode(opening, UTF_8));
        browser.find(".view-line");
    }

    private String hover() {
        choose(">Show or Focus Hover", "Hover");
        WebElement hover = browser.find(HOVER);
        browser.await("document.querySelector('" + HOVER + "').checkVisibility({visibilityProperty: true})");
        return String.valueOf(hover.getDomProperty("innerText"));
    }

    /** Types into the quick pick, and takes its first entry once that has some words. */
    private void choose(String typed, String offered) {
        new Actions(browser.driver()).sendKeys(Keys.F1).perform();
        browser.await("document.activeElement.matches('.quick-input-box input')");
        browser.press(Keys.chord(Keys.CONTROL, "a"), typed);
        browser.await("document.querySelector('.quick-input-list .monaco-list-row.focused')?.textContent.includes('"
                + offered + "')");
        browser.press(Keys.ENTER);
    }

    private static int freePort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return free.getLocalPort();
        }
    }

    private static String[] codeServer(Driver driver, String... arguments) {
        return Stream.concat(
                        Stream.of(
                                "EXTENSIONS_GALLERY={}",
                                "code-server",
                                "--disable-telemetry",
                                "--disable-update-check",
                                "--extensions-dir",
                                driver.corpus().home().resolve("extensions").toString()),
                        Stream.of(arguments))
                .toArray(String[]::new);
    }

    private void screenshot(String name) {
        Sandbox.write(
                Staged.CHECKOUT.resolve("editors/target").resolve(name),
                browser.driver().getScreenshotAs(OutputType.BYTES));
    }
}
