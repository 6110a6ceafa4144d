package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.capture.Environment;
import rekal.capture.git.Repository;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;
import rekal.search.report.CommitGraph;
import rekal.testkit.Sandbox;

class ReportTest extends Workshop {
    @BeforeEach
    void work() {
        agentWrites("src/Retry.java", RETRY).assistant("Done.");
        commit("Retry");
        type("src/Retry.java", RETRY.replace("= 12", "= 13"));
        commit("Fix the number of attempts");
        pass(Duration.ofDays(90));
        repository.git("config", "user.email", "old@example.com");
        type(".mailmap", "<other@example.com> <old@example.com>\n");
        type("vendor/lib.js", "one\n\ntwo\n-- three\n");
        Sandbox.write(repository.folder.resolve("logo \"ü\".png"), new byte[] {0, 1, 2});
        commit("Vendor");
        repository.git("switch", "--quiet", "--create", "topic");
        repository.git("mv", "README", "READ ME");
        type("Cache.java", CACHE);
        commit("Cache");
        later("revert", "--no-edit", "HEAD");
        repository.git("switch", "--quiet", "main");
        later("merge", "--quiet", "--no-ff", "--no-edit", "topic");
        repository.checkpoint();
    }

    private Path profile() {
        return repository.store().resolve("reports/repository/profile.jsonl");
    }

    private List<String> check() {
        return repository.rekal("report", "check").succeeded().out().lines().toList();
    }

    @Test
    void theFiguresAreGitsAndTheLedgers() {
        Json report = repository.json("report");
        Json total = report.get("total");
        List<String[]> counts = repository
                .git("log", "--numstat", "--format=")
                .lines()
                .filter(line -> line.matches("\\d.*"))
                .map(line -> line.split("\t"))
                .toList();
        assertThat(total.number("commits")).isEqualTo(7);
        assertThat(total.number("lines_added"))
                .isEqualTo(counts.stream()
                        .mapToLong(line -> Long.parseLong(line[0]))
                        .sum());
        assertThat(total.number("lines_removed"))
                .isEqualTo(counts.stream()
                        .mapToLong(line -> Long.parseLong(line[1]))
                        .sum());
        assertThat(Stream.of("agent_lines", "agent_lines_alive", "sessions", "reverts", "quick_fixes")
                        .map(total::number))
                .containsExactly(8L, 7L, 1L, 1L, 1L);
        assertThat(report.get("periods").items())
                .extracting(period -> period.text("period"))
                .containsExactly("2026-Q1", "2026-Q2");
        assertThat(total.get("tokens").items().getFirst().number("output")).isEqualTo(20);
        assertThat(total.get("discussed").toString()).isEqualTo("[{\"path\":\"src/Retry.java\",\"sessions\":1}]");
        assertThat(profile().resolveSibling("2026-Q1.md")).content().contains("| 2026-Q1 | 3 |", "do not rate people");
        assertThat(repository.json("report", "--period", "2026-05").get("total").number("commits"))
                .isEqualTo(4);
    }

    @Test
    void anAuthorGoesByTheMailmapAndPathsByTheSettings() {
        Json theirs = repository.json("report", "--author", "Old@example.com");
        assertThat(theirs.text("subject")).isEqualTo("other@example.com");
        assertThat(theirs.get("total").number("commits")).isEqualTo(4);
        assertThat(theirs.get("total").number("sessions")).isEqualTo(1);
        assertThat(repository.rekal("report", "--author", "nobody@example.com").exitCode())
                .isEqualTo(1);

        long added = repository.json("report").get("total").number("lines_added");
        repository.git("config", "rekal.report.exclude", "vendor");
        repository.git("config", "rekal.report.critical", "src/**");
        assertThat(repository.json("report").get("total").number("lines_added")).isEqualTo(added - 4);
        assertThat(repository.rekal("report", "--markdown", "--out", "../kept").out())
                .contains("## Critical paths", "| src/Retry.java | 2 |");
        assertThat(repository.root.resolve("kept/repository/last_sha")).hasContent(repository.git("rev-parse", "HEAD"));
        assertThat(repository.rekal("report", "status").out()).contains("repository", "other@example.com", "CURRENT");
    }

    @Test
    void aRunCutOffAnywhereResumesToTheSameReport() throws IOException {
        String whole = repository.json("report").toString();
        byte[] saved = Files.readAllBytes(profile());
        Random random = new Random(20_270);
        for (int length : IntStream.concat(IntStream.of(0, 9, saved.length - 1), random.ints(8, 0, saved.length))
                .toArray()) {
            Files.write(profile(), Arrays.copyOf(saved, length));
            assertThat(repository.json("report").toString())
                    .as("cut at " + length)
                    .isEqualTo(whole);
            assertThat(Files.readAllLines(profile()))
                    .hasSize(9)
                    .allMatch(line -> !JsonText.parse(line).text("ts").isEmpty());
        }
    }

    @Test
    void noCommitIsReadTwiceAndARewrittenHistoryIsNoticed() {
        String whole = repository.json("report", "--out", "../single").toString();
        assertThat(check()).containsExactly("FRESH", "status=fresh", "last_sha=", "last_analyzed=", "new_commits=7");
        repository.git("switch", "--quiet", "--detach", "HEAD~3");
        repository.rekal("report").succeeded();
        repository.git("switch", "--quiet", "main");
        assertThat(check()).contains("INCREMENTAL", "new_commits=5");
        assertThat(repository.json("report").toString()).isEqualTo(whole);
        assertThat(check()).contains("CURRENT", "last_sha=" + repository.git("rev-parse", "HEAD"));

        Path trace = repository.root.resolve("trace");
        repository.variables.put("GIT_TRACE", trace.toString());
        repository.rekal("report").succeeded();
        assertThat(trace).content().contains("rev-list").doesNotContain("diff");

        later("commit", "--quiet", "--amend", "--message", "Another merge");
        assertThat(check()).contains("FRESH", "new_commits=1");
        assertThat(repository.json("report").get("total").number("commits")).isEqualTo(7);
    }

    @Test
    void theRankingsFollowARename() {
        repository.git("mv", "src/Retry.java", "src/Backoff.java");
        commit("Rename");
        Json total = repository.json("report").get("total");
        assertThat(total.get("reworked").toString())
                .contains("{\"path\":\"src/Backoff.java\",\"commits\":3}")
                .doesNotContain("Retry");
        assertThat(total.get("discussed").toString()).contains("Backoff");
    }

    @Test
    void anOptionThatAnActionWouldIgnoreIsRefused() {
        assertThat(repository
                        .rekal("report", "status", "--author", "dev@example.com")
                        .exitCode())
                .isEqualTo(2);
        assertThat(repository.rekal("report", "check", "--period", "month").err())
                .contains("takes --author, --out and --json");
    }

    @Test
    void aReportAfterEachStepOfATangledHistoryEqualsAFreshOne() {
        Random random = new Random(20_291);
        List<String> branches = List.of("main", "topic");
        for (int step = 0; step < 14; step++) {
            repository.git("switch", "--quiet", branches.get(random.nextInt(2)));
            pass(Duration.ofHours(random.nextInt(12) - 4));
            String file = "shared" + random.nextInt(2);
            type(file, "retryTheWholeRequest(" + random.nextInt(3) + ");\n");
            commit("Fix step " + step);
            if (step % 4 == 3) {
                later("merge", "--quiet", "--no-edit", "--strategy=ours", "main", "topic");
            } else if (step % 5 == 4) {
                repository.git("mv", file, "moved" + step);
                later("commit", "--quiet", "--amend", "--no-edit", "--allow-empty");
            }
            repository.rekal("report").succeeded();
        }
        Json kept = repository.json("report");
        String head = repository.git("rev-parse", "HEAD");
        CommitGraph graph =
                CommitGraph.upTo(head, Repository.open(new Environment(repository.folder, repository.variables)));
        assertThat(Arrays.stream(graph.ancestry(head)).mapToObj(graph::sha))
                .containsExactlyElementsOf(repository
                        .git("rev-list", "--date-order", "HEAD")
                        .lines()
                        .toList());
        SafeFiles.delete(repository.store().resolve("index"));
        assertThat(kept.get("total").number("quick_fixes")).isGreaterThan(2);
        assertThat(repository.json("report", "--out", "../fresh").toString()).isEqualTo(kept.toString());
    }
}
