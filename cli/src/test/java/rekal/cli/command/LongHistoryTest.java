package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rekal.testkit.Timeline.CACHE;
import static rekal.testkit.Timeline.RETRY;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.RekalException;
import rekal.capture.store.Store;
import rekal.cli.InRepository;
import rekal.engine.core.Engine;
import rekal.engine.core.Indexing;
import rekal.index.link.Links;
import rekal.index.link.LinksFile;
import rekal.index.link.Relinking;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;
import rekal.testkit.Timeline;

/** What the commands say while a history is too long to be linked in one go. */
@Tag("long")
class LongHistoryTest extends InRepository {
    private static final String STILL_LINKING = "still being linked";
    private static final int COMMITS = 4_300;

    private final StringBuilder stream = new StringBuilder();
    private int marks;
    private Timeline timeline;

    @BeforeEach
    void makeTheFirstCommit() {
        timeline = new Timeline(repository);
    }

    /** A minute after the last, on a branch that starts at HEAD. */
    private void add(String subject, Map<String, String> files) {
        timeline.pass(Duration.ofMinutes(1));
        stream.append("commit refs/heads/long\nmark :" + ++marks + "\ncommitter Dev <dev@example.com> "
                + timeline.now().getEpochSecond() + " +0000\n" + data(subject)
                + (marks == 1 ? "from refs/heads/main\n" : ""));
        files.forEach((path, text) -> stream.append("M 644 inline " + path + "\n" + data(text)));
    }

    private static String data(String text) {
        return "data " + text.length() + "\n" + text + "\n";
    }

    private void importCommits() {
        Sandbox.write(repository.root.resolve("stream"), stream.toString());
        repository.run("sh", "-c", "git fast-import --quiet < ../stream").succeeded();
    }

    /** Sessions write the same few texts again and again, and people commit and undo them in between. */
    private void makeHistory() {
        Random random = new Random(20_290);
        List<ClaudeTranscript> sessions = Stream.generate(
                        () -> timeline.next(repository.claude()).human("Please work on the steps."))
                .limit(4)
                .toList();
        for (int number = 0; number < COMMITS; number++) {
            String path = "step" + random.nextInt(3) + ".txt";
            String text = "waitUntilTheCacheIsWarm(" + random.nextInt(4) + ");\nretryTheWholeRequest("
                    + random.nextInt(4) + ");\n";
            if (number == 0 || random.nextInt(150) == 0) {
                timeline.next(sessions.get(random.nextInt(sessions.size())))
                        .edit(repository.folder.resolve(path), text);
                add("Step", Map.of(path, text));
            } else {
                add("Step", random.nextInt(40) == 0 ? Map.of(path, text) : Map.of());
            }
        }

        timeline.agentWrites("Retry.java", RETRY);
        add("Retry", Map.of("Retry.java", RETRY));
        repository.checkpoint();
        importCommits();
        repository.git("reset", "--quiet", "--hard", "long");
        repository.git("branch", "--delete", "long");
    }

    private Links links() {
        return new LinksFile(new Store(repository.store())).read();
    }

    private void linkUntil(double share) {
        try (Engine engine = Engine.open(repository.environment())) {
            assertThatThrownBy(() -> new Indexing(engine).link((_, done, total) -> {
                        if (done > total * share) {
                            throw new RekalException("interrupted");
                        }
                    }))
                    .hasMessage("interrupted");
        }
    }

    @Test
    void whyAnswersMeanwhileAndAnInterruptedRunEndsWithTheLinksOfOnePass() {
        makeHistory();
        Output early = repository.rekal("why", "Retry.java:2", "--json").succeeded();
        assertThat(early.err()).contains(STILL_LINKING);

        linkUntil(0.3);
        assertThat(links().backlog().unread()).hasSize(COMMITS + 1 - Relinking.STEP);
        assertThat(links().commits()).containsKey(repository.git("rev-parse", "HEAD"));
        Output search = repository.rekal("search", "Retry.java").succeeded();
        assertThat(search.err()).contains("not yet known what became");
        assertThat(search.out()).contains(repository.git("rev-parse", "--short=7", "HEAD"));
        assertThat(repository.rekal("blame", "step0.txt").err()).contains(STILL_LINKING);

        timeline.agentWrites("Cache.java", CACHE);
        timeline.commit("Cache");
        assertThat(repository.rekal("why", "HEAD").succeeded().err()).contains(STILL_LINKING);
        repository.checkpoint();
        repository.rekal("log").succeeded();
        Output late = repository.rekal("why", "Retry.java:2", "--json").succeeded();
        assertThat(late.err()).doesNotContain(STILL_LINKING);
        assertThat(late.out()).isEqualTo(early.out());

        Links inSteps = links();
        String head = repository.git("rev-parse", "HEAD");
        new LinksFile(new Store(repository.store())).delete();
        for (int back : List.of(3_000, 1_500, 0)) {
            repository.git("-c", "core.hooksPath=/dev/null", "reset", "--quiet", "--soft", head + "~" + back);
            repository.rekal("log").succeeded();
        }
        assertThat(inSteps.commits()).hasSizeGreaterThan(30).isEqualTo(links().commits());
        assertThat(inSteps.undone()).isNotEmpty().isEqualTo(links().undone());
    }

    @Test
    void aCommitOfVeryManyFilesHoldsUpNoQuestion() {
        ClaudeTranscript session = timeline.agentWrites("Retry.java", RETRY);
        timeline.commit("Retry");
        repository.checkpoint();
        add(
                "Vendor",
                IntStream.rangeClosed(0, 10_000)
                        .boxed()
                        .collect(Collectors.toMap(number -> number % 100 + "/" + number, _ -> "")));
        importCommits();

        Output why = repository.rekal("why", "Retry.java:2", "--json").succeeded();
        assertThat(why.err()).contains(STILL_LINKING);
        assertThat(why.out()).contains(session.id);
        repository.rekal("log").succeeded();
        assertThat(links().isComplete()).isTrue();
    }
}
