package rekal.editors;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.bench.measure.Driver;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.testkit.Browser;
import rekal.testkit.Needs;

/** Follows the link of every added line in the page's diffs of seeded old commits, and compares with {@code why --at}. */
@Tag("editors")
@Needs({"chromium", "chromedriver"})
class OldDiffsIT {
    private static final int COMMITS = 30;
    private static final String ADDED_LINES = """
            JSON.stringify([...document.querySelectorAll('details.source')].flatMap(file => {
              file.fillIn();
              return [...file.querySelectorAll('.added')].map(line => ({path: file.querySelector('.path').textContent,
                number: line.firstChild.textContent, text: line.lastChild.textContent, link: line.firstChild.hash}));
            }))""";
    private static final String ANSWER = """
            [document.querySelector('.linked .code').textContent, ...[...document.querySelectorAll('.why :is(a.hash, a.quote)')].map(link => {
              const to = new URLSearchParams(link.hash.split('?')[1]);
              return to.get('id') + ' ' + (to.get('turn') ?? '') + ' ' + (to.get('quote') ?? '').slice(0, 40);
            }), document.querySelector('.why .notice') ? '' : document.querySelector('.why h3 a').hash].join('\\n')""";

    @TempDir
    Path directory;

    @Test
    void everyAddedLineGivesWhatWhyAtGives() throws IOException {
        try (Staged staged = Staged.in(directory);
                Browser browser = Browser.start(directory)) {
            Driver driver = staged.driver();
            List<String> commits = new ArrayList<>(driver.run("git", "rev-list", "--no-merges", "HEAD~1")
                    .output()
                    .lines()
                    .toList());
            Collections.shuffle(commits, new Random(1));
            Process server = driver.connect("ui", "--no-open");
            try {
                String address = server.inputReader().readLine();
                long lines = commits.stream()
                        .limit(COMMITS)
                        .mapToLong(commit -> compare(driver, browser, address, commit))
                        .sum();
                assertThat(lines).isGreaterThan(COMMITS);
                System.out.println(lines + " added lines gave the same in the page as in the terminal.");
            } finally {
                server.destroy();
            }
        }
    }

    private static int compare(Driver driver, Browser browser, String address, String commit) {
        browser.driver().get(address + "#/commit?id=" + commit);
        browser.await("document.querySelector('main.commit[aria-busy=false] .hash')?.textContent == '"
                + commit.substring(0, 12) + "'");
        List<Json> lines = JsonText.parse(browser.value(ADDED_LINES)).items();
        assertThat(lines)
                .as(commit)
                .hasSize(driver.run("git", "show", "--format=", "--numstat", commit)
                        .output()
                        .lines()
                        .filter(file -> !file.startsWith("-"))
                        .mapToInt(file -> Integer.parseInt(file.split("\t")[0]))
                        .sum());
        for (Json line : lines) {
            String target = line.text("path") + ":" + line.text("number");
            browser.driver()
                    .executeScript(
                            "document.querySelector('main').replaceChildren(); location.hash = arguments[0]",
                            line.text("link"));
            Json why = JsonText.parse(
                    driver.rekal("why", "--json", "--at", commit, "--", target).output());
            browser.await("document.querySelector('.why .close')");
            assertThat(browser.value(ANSWER))
                    .as("%s at %s", target, commit)
                    .isEqualTo(expected(line.text("text"), why));
        }
        return lines.size();
    }

    private static String expected(String code, Json why) {
        List<String> parts = new ArrayList<>(List.of(code.replace("\r", "")));
        if (why.get("commit").isText()) {
            parts.add(why.text("commit") + "  ");
        }
        for (Json reason : why.get("reasons").items()) {
            String text = reason.text("text");
            parts.add(
                    reason.get("session_id").isText()
                            ? reason.text("session_id") + " " + reason.number("turn") + " "
                                    + text.substring(0, Math.min(40, text.length()))
                            : reason.text("commit") + "  ");
        }
        parts.add(why.get("sessions").items().stream()
                .map(source -> "#/session?id=" + source.get("edit").text("session_id") + "&turn="
                        + source.get("edit").number("turn"))
                .findFirst()
                .orElse(""));
        return String.join("\n", parts);
    }
}
