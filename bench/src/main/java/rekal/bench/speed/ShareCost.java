package rekal.bench.speed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.Zstd;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import rekal.bench.measure.Driver;
import rekal.bench.measure.ResultTable;
import rekal.bench.measure.Samples;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

/** What sharing puts on the remote, and what a sync with nothing new costs. */
public record ShareCost(Driver driver, ResultTable report) {
    private static final int COMMITS = 100;
    private static final int TURNS_A_COMMIT = 10;
    private static final int LINES_A_COMMIT = 20;
    private static final int BYTES_A_PUSH = 2000;
    private static final int STRONGEST = 19;

    /** The session says what real ones said, in their order. */
    public void run(Driver real) {
        real.rekal("init");
        List<String> texts = real.rekal(
                        "query",
                        "--json",
                        "SELECT content FROM turns WHERE role <> 'summary' ORDER BY session_id, turn_index LIMIT "
                                + COMMITS * TURNS_A_COMMIT)
                .output()
                .lines()
                .map(line -> JsonText.parse(line).text("content"))
                .toList();
        real.rekal("stop");
        String remote = driver.corpus().folder().resolve("remote.git").toString();
        driver.run("git", "init", "--quiet", "--bare", remote);
        driver.run("git", "remote", "add", "origin", remote);
        driver.set("rekal.model", "none");
        driver.rekal("init");
        ClaudeTranscript session = ClaudeTranscript.launched(
                driver.corpus().home(), driver.corpus().repository());
        for (int commit = 0; commit < COMMITS; commit++) {
            grow(session, texts.subList(commit * TURNS_A_COMMIT, (commit + 1) * TURNS_A_COMMIT), commit);
            driver.run("sh", "-c", "git add . && git commit --quiet -m Step && git push --quiet origin HEAD");
            driver.rekal("push", "--yes");
        }
        long stored = Long.parseLong(
                driver.run("git", "--git-dir", remote, "rev-list", "--disk-usage", "--objects", "--glob=refs/rekal")
                        .output()
                        .strip());
        String said = driver.rekal("query", "--json", "SELECT content FROM turns ORDER BY turn_index")
                .output()
                .lines()
                .map(line -> JsonText.parse(line).text("content"))
                .collect(Collectors.joining("\n"));
        int text = Zstd.compress(said.getBytes(UTF_8), STRONGEST).length;
        report.alone("the text of " + COMMITS + " commits, compressed as one", text / 1e3, "KB");
        report.atMost(
                "their packs on the remote",
                stored / 1e3,
                "1.5 × that + 2 KB a push",
                (1.5 * text + COMMITS * BYTES_A_PUSH) / 1e3,
                "KB",
                1);
        sync();
    }

    private void grow(ClaudeTranscript session, List<String> texts, int commit) {
        session.time = Instant.now();
        session.human("Step " + commit + ": " + texts.getFirst());
        String code = IntStream.range(0, LINES_A_COMMIT)
                .mapToObj(line -> "waitUntilTheCacheIsWarm(" + commit + ", " + line + ");\n")
                .collect(Collectors.joining());
        session.edit(Sandbox.write(driver.corpus().repository().resolve("step" + commit + ".txt"), code), code)
                .shell("make test", "ok");
        texts.stream().skip(1).forEach(session::assistant);
    }

    private void sync() {
        driver.rekal("clean", "--purge", "--yes");
        SafeFiles.delete(driver.corpus().transcriptFolder());
        driver.cool();
        driver.rekal("init");
        report.alone("the first `sync` of them", driver.rekal("sync").millis() / 1000, "s");
        Samples sync = new Samples();
        Samples fetch = new Samples();
        Samples start = new Samples();
        for (int run = 0; run < 31; run++) {
            fetch.add(driver.run("git", "fetch", "--quiet", "origin").millis());
            start.add(driver.rekal("version").millis());
            sync.add(driver.rekal("sync").millis());
        }
        report.atMost(
                "`sync` with nothing new",
                sync.median(),
                "`git fetch` + `rekal version`",
                fetch.median() + start.median(),
                "ms",
                1);
    }
}
