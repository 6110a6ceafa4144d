package rekal.engine.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Timeline.CACHE;
import static rekal.testkit.Timeline.RETRY;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.Progress;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;
import rekal.engine.InEngineRepository;
import rekal.engine.core.Engine;
import rekal.engine.importer.Importer;
import rekal.search.report.CommitGraph;
import rekal.search.report.Period;
import rekal.search.report.Report;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;
import rekal.testkit.Timeline;

class ReportsTest extends InEngineRepository {
    private Timeline timeline;
    private ClaudeTranscript session;

    @BeforeEach
    void commitAndFix() {
        timeline = new Timeline(repository);
        session = timeline.agentWrites("src/Retry.java", RETRY).assistant("Done.");
        timeline.commit("Retry");
        timeline.type("src/Retry.java", RETRY.replace("= 12", "= 13"));
        timeline.commit("Fix the number of attempts");
    }

    @Test
    void theFiguresAreGitsAndTheLedgers() {
        branchAndMerge();
        Report report = report();
        Report.Figures total = report.total();

        assertThat(total.commits()).isEqualTo(7);
        assertCountsAreGits();
        assertThat(List.of(total.agentLines(), total.alive(), total.sessions(), total.reverts(), total.quickFixes()))
                .containsExactly(8L, 7L, 1L, 1L, 1L);
        assertThat(report.periods()).extracting(Report.Figures::label).containsExactly("2026-Q1", "2026-Q2");
        assertThat(total.tokens().getFirst().output()).isEqualTo(20);
        assertThat(total.discussed()).containsExactly(new Report.Ranked("src/Retry.java", 1));
        assertThat(profile().resolveSibling("2026-Q1.md")).content().contains("| 2026-Q1 | 3 |", "do not rate people");
        Report may = with(reports -> reports.run(null, Period.MONTH, "2026-05"));
        assertThat(may.total().commits()).isEqualTo(4);
    }

    @Test
    void anAuthorGoesByTheMailmapAndPathsByTheSettings() {
        branchAndMerge();
        Report theirs = with(reports -> reports.run("Old@example.com", Period.QUARTER, null));
        assertThat(theirs.subject()).isEqualTo("other@example.com");
        assertThat(theirs.total().commits()).isEqualTo(4);
        assertThat(theirs.total().sessions()).isEqualTo(1);

        long added = report().total().added();
        repository.git("config", "rekal.report.exclude", "vendor");
        assertThat(report().total().added()).isEqualTo(added - 4);
        assertThat(with(Reports::status))
                .extracting(ReportState::subject)
                .containsExactlyInAnyOrder("repository", "other@example.com");
    }

    @Test
    @Tag("long")
    void aRunCutOffAnywhereResumesToTheSameReport() throws IOException {
        branchAndMerge();
        Report whole = report();
        byte[] saved = Files.readAllBytes(profile());
        Random random = new Random(20_270);
        for (int length : IntStream.concat(IntStream.of(0, 9, saved.length - 1), random.ints(8, 0, saved.length))
                .toArray()) {
            Files.write(profile(), Arrays.copyOf(saved, length));
            assertThat(report()).as("cut at " + length).isEqualTo(whole);
            assertThat(Files.readAllLines(profile()))
                    .hasSize(9)
                    .allMatch(line -> !JsonText.parse(line).text("ts").isEmpty());
        }
    }

    @Test
    void noCommitIsReadTwiceAndARewrittenHistoryIsNoticed() {
        branchAndMerge();
        Report whole = freshReport();
        assertThat(check()).isEqualTo(new ReportState("repository", ReportState.State.FRESH, "", "", 7, false));

        repository.git("switch", "--quiet", "--detach", "HEAD~3");
        report();
        repository.git("switch", "--quiet", "main");
        assertThat(check())
                .returns(ReportState.State.INCREMENTAL, ReportState::state)
                .returns(5, ReportState::newCommits);
        assertThat(report()).isEqualTo(whole);
        assertThat(check())
                .returns(ReportState.State.CURRENT, ReportState::state)
                .returns(repository.git("rev-parse", "HEAD"), ReportState::lastSha);

        Path trace = repository.root.resolve("trace");
        repository.variables.put("GIT_TRACE", trace.toString());
        report();
        assertThat(trace).content().contains("rev-list").doesNotContain("diff");

        timeline.later("commit", "--quiet", "--amend", "--message", "Another merge");
        assertThat(check()).returns(ReportState.State.FRESH, ReportState::state).returns(1, ReportState::newCommits);
        assertThat(report().total().commits()).isEqualTo(7);
    }

    @Test
    void theRankingsFollowARename() {
        repository.git("mv", "src/Retry.java", "src/Backoff.java");
        timeline.commit("Rename");
        Report.Figures total = report().total();

        assertThat(total.reworked()).containsExactly(new Report.Ranked("src/Backoff.java", 3));
        assertThat(total.discussed()).containsExactly(new Report.Ranked("src/Backoff.java", 1));
    }

    @Test
    @Tag("long")
    void aReportAfterEachStepOfATangledHistoryEqualsAFreshOne() {
        branchAndMerge();
        Random random = new Random(20_291);
        List<String> branches = List.of("main", "topic");
        for (int step = 0; step < 14; step++) {
            repository.git("switch", "--quiet", branches.get(random.nextInt(2)));
            timeline.pass(Duration.ofHours(random.nextInt(12) - 4));
            String file = "shared" + random.nextInt(2);
            timeline.type(file, "retryTheWholeRequest(" + random.nextInt(3) + ");\n");
            timeline.commit("Fix step " + step);
            if (step % 4 == 3) {
                timeline.later("merge", "--quiet", "--no-edit", "--strategy=ours", "main", "topic");
            } else if (step % 5 == 4) {
                repository.git("mv", file, "moved" + step);
                timeline.later("commit", "--quiet", "--amend", "--no-edit", "--allow-empty");
            }
            report();
        }
        Report kept = report();
        String head = repository.git("rev-parse", "HEAD");
        CommitGraph graph = CommitGraph.upTo(head, repository.open());
        assertThat(Arrays.stream(graph.ancestry(head)).mapToObj(graph::sha))
                .containsExactlyElementsOf(repository
                        .git("rev-list", "--date-order", "HEAD")
                        .lines()
                        .toList());
        SafeFiles.delete(repository.store().resolve("index"));
        assertThat(kept.total().quickFixes()).isGreaterThan(2);
        assertThat(freshReport()).isEqualTo(kept);
    }

    @Test
    @Tag("long")
    void aShallowCloneIsDeepened() {
        commitTableAndCache();
        enterClone("--depth=1");
        assertCountsAreGits();
        repository.git("fetch", "--quiet", "--deepen=1");
        assertCountsAreGits();
        dropBases();
        repository.git("fetch", "--quiet", "--unshallow");
        assertCountsAreGits();
        assertThat(agentLines()).isEqualTo(8);
    }

    @Test
    void attributesChangeAnywhere() {
        commitTableAndCache();
        assertCountsAreGits();
        timeline.type("gen/.gitattributes", "*.csv binary\n");
        assertThat(check().newCommits()).isEqualTo(1);
        assertCountsAreGits();
        dropBases();
        timeline.type("gen/.gitattributes", "");
        assertCountsAreGits();
        repository.git(
                "config",
                "core.attributesFile",
                timeline.type("../global", "README diff=x\n").toString());
        repository.git("config", "diff.x.binary", "true");
        assertCountsAreGits();
        timeline.type(".git/info/attributes", "*.java -diff\n");
        repository.checkpoint();
        assertCountsAreGits();
        timeline.type(".git/info/attributes", "");
        assertCountsAreGits();
        assertThat(agentLines()).isEqualTo(8);
    }

    @Test
    void commitsAreGraftedAndReplaced() {
        commitTableAndCache();
        String retry = repository.git("rev-parse", "HEAD~3");
        repository.git("replace", "--graft", "HEAD~2", "HEAD~4");
        repository.checkpoint();
        assertCountsAreGits();
        repository.git("replace", "--delete", repository.git("rev-parse", "HEAD~2"));
        assertCountsAreGits();
        assertThat(agentLines()).isEqualTo(8);
        timeline.type(".git/info/grafts", retry + "\n");
        assertCountsAreGits();
    }

    @Test
    void aPartialCloneGainsItsFiles() {
        commitTableAndCache();
        enterClone("--filter=blob:none");
        assertThat(agentLines()).isZero();
        assertThat(check().newCommits()).isZero();

        // To show the patches, git fetches their files.
        repository.git("log", "--patch");

        assertCountsAreGits();
        assertThat(agentLines()).isEqualTo(8);
    }

    /** A quarter later, another author adds four commits: one plain, two on a branch, and its merge. */
    private void branchAndMerge() {
        timeline.pass(Duration.ofDays(90));
        repository.git("config", "user.email", "old@example.com");
        timeline.type(".mailmap", "<other@example.com> <old@example.com>\n");
        timeline.type("vendor/lib.js", "one\n\ntwo\n-- three\n");
        Sandbox.write(repository.folder.resolve("logo \"ü\".png"), new byte[] {0, 1, 2});
        timeline.commit("Vendor");
        repository.git("switch", "--quiet", "--create", "topic");
        repository.git("mv", "README", "READ ME");
        timeline.type("Cache.java", CACHE);
        timeline.commit("Cache");
        timeline.later("revert", "--no-edit", "HEAD");
        repository.git("switch", "--quiet", "main");
        timeline.later("merge", "--quiet", "--no-ff", "--no-edit", "topic");
    }

    private void commitTableAndCache() {
        timeline.type("gen/table.csv", "a\nb\nc\n");
        timeline.commit("Table");
        timeline.type("Cache.java", CACHE);
        timeline.commit("Cache");
    }

    /** Goes on in a clone that has the session too. */
    private void enterClone(String option) {
        repository.git("config", "uploadpack.allowFilter", "true");
        repository.git("clone", "--quiet", option, "file://" + repository.folder, "../clone");
        repository.folder = repository.folder.resolveSibling("clone");
        repository.init();
        new Importer(repository.open(), UTF_8, _ -> {}).run(session.file);
    }

    /** Leaves the profile as the first release wrote it. */
    private void dropBases() {
        Sandbox.write(profile(), Sandbox.read(profile()).replaceAll("\"basis\":\\d+,", ""));
    }

    private void assertCountsAreGits() {
        Report.Figures total = report().total();
        List<String[]> counts = repository
                .git("log", "--numstat", "--format=")
                .lines()
                .filter(line -> line.matches("\\d.*"))
                .map(line -> line.split("\t"))
                .toList();
        assertThat(List.of(total.commits(), total.added(), total.removed()))
                .containsExactly(
                        Long.parseLong(repository.git("rev-list", "--count", "HEAD")),
                        counts.stream()
                                .mapToLong(line -> Long.parseLong(line[0]))
                                .sum(),
                        counts.stream()
                                .mapToLong(line -> Long.parseLong(line[1]))
                                .sum());
        assertThat(check().newCommits()).isZero();
    }

    private Path profile() {
        return repository.store().resolve("reports/repository/profile.jsonl");
    }

    private long agentLines() {
        return report().total().agentLines();
    }

    private Report report() {
        return with(reports -> reports.run(null, Period.QUARTER, null));
    }

    /** In a folder that has no profile yet. */
    private Report freshReport() {
        Path folder = repository.root.resolve("fresh");
        return with(reports -> new Reports(reports.view(), folder).run(null, Period.QUARTER, null));
    }

    private ReportState check() {
        return with(reports -> reports.check(null));
    }

    private <T> T with(Function<Reports, T> call) {
        try (Engine engine = Engine.open(repository.environment())) {
            return call.apply(new Reports(engine.read(Progress.NONE)));
        }
    }
}
