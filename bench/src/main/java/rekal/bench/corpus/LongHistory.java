package rekal.bench.corpus;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Random;
import rekal.capture.git.Git;
import rekal.testkit.ClaudeTranscript;

/** A generated history of many small commits, whose first and last a session made. It is the same at every run. */
public final class LongHistory {
    /** The line that the last session wrote. */
    public static final String RECENT_LINE = "last.txt:1";

    private static final long SEED = 20_262;
    private static final Instant END = Instant.parse("2026-03-01T00:00:00Z");
    private static final Duration APART = Duration.ofMinutes(10);
    private static final int FOLDERS = 25;
    private static final int FILES = 500;
    private static final int LINES = 12;
    private static final int COMMITS_A_FIX = 5;

    private final Corpus corpus;
    private final int commits;
    private final StringBuilder stream = new StringBuilder();
    private final String[][] files = new String[FILES][LINES];
    private final Random random = new Random(SEED);

    private LongHistory(Corpus corpus, int commits) {
        this.corpus = corpus;
        this.commits = commits;
        Arrays.stream(files).forEach(lines -> Arrays.fill(lines, ""));
    }

    public static Corpus obtain(Path folder, int commits) {
        return Corpus.withoutCode(folder, corpus -> new LongHistory(corpus, commits).write());
    }

    private void write() {
        bySession(0, "first.txt", "waitUntilTheCacheIsWarm(FIRST_REQUEST);\n");
        for (int number = 1; number < commits - 1; number++) {
            int file = random.nextInt(FILES);
            files[file][random.nextInt(LINES)] = "applyStep(" + number + ", theSettingsOfThisRun);\n";
            commit(
                    number,
                    (number % COMMITS_A_FIX == 0 ? "Fix step " : "Add step ") + number,
                    "part" + file % FOLDERS + "/file" + file + ".txt",
                    String.join("", files[file]));
        }
        bySession(commits - 1, "last.txt", "waitUntilTheCacheIsWarm(LAST_REQUEST);\n");
        Git git = corpus.git(corpus.repository());
        git.raw(stream.toString(), "fast-import", "--quiet");
        git.require("checkout", "--quiet", "long");
    }

    private void bySession(int number, String path, String text) {
        ClaudeTranscript session = ClaudeTranscript.launched(corpus.home(), corpus.repository());
        session.time = timeOf(number).minusSeconds(30);
        session.human("Make " + path + " safe.")
                .assistant("It waits for the cache because a cold one loses the request.")
                .edit(corpus.repository().resolve(path), text);
        commit(number, "Wait for the cache", path, text);
    }

    private void commit(int number, String subject, String path, String text) {
        stream.append("commit refs/heads/long\ncommitter Dev <dev@example.com> "
                + timeOf(number).getEpochSecond() + " +0000\n" + data(subject) + "M 644 inline " + path + "\n"
                + data(text));
    }

    private static String data(String text) {
        return "data " + text.length() + "\n" + text + "\n";
    }

    private Instant timeOf(int number) {
        return END.minus(APART.multipliedBy(commits - number));
    }
}
