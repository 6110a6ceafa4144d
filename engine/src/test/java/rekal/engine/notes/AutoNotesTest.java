package rekal.engine.notes;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.capture.AsyncTask;
import rekal.capture.store.Store;
import rekal.capture.text.Tokens;
import rekal.engine.EngineRepository;
import rekal.engine.InEngineRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;
import rekal.testkit.ScriptedWriter;
import rekal.testkit.Timeline;

class AutoNotesTest extends InEngineRepository {
    private Timeline work;
    private ScriptedWriter writer;

    @BeforeEach
    void nameAWriter() {
        work = new Timeline(repository);
        writer = new ScriptedWriter(repository);
    }

    /** As the user would have at this moment of the timeline. */
    private void setNotes(String value) {
        work.pass(Duration.ofMinutes(1));
        repository.git("config", "rekal.notes", value);
        backdate(repository.folder.resolve(".git/config"));
    }

    private void backdate(Path file) {
        Sandbox.unchecked(() -> Files.setLastModifiedTime(file, FileTime.from(work.now())));
    }

    private void commit(String name) {
        commit(name, work);
    }

    private static void commit(String name, Timeline where) {
        where.next(where.agentWrites(
                        name + ".java", Timeline.CACHE.replace("Duration", name).replace("Instant", name + "At")))
                .assistant("It is written.");
        where.commit("Add " + name);
    }

    private Optional<Duration> step() {
        return repository.withEngine(engine -> new AutoNotes(engine).step(true));
    }

    private NoteStatus status() {
        return repository.read(view -> NoteStatus.of(view, _ -> {}));
    }

    private List<String> problems() {
        List<String> problems = new ArrayList<>();
        repository.read(view -> NoteStatus.of(view, problems::add));
        return problems;
    }

    @Test
    void onlyWorkAfterTheYesIsSentAndOnlyOnce() {
        commit("Heron");
        step();
        setNotes("auto");
        commit("Egret");

        assertThat(step()).isEmpty();
        step();

        assertThat(writer.prompts())
                .singleElement()
                .asString()
                .contains("Egret")
                .doesNotContain("Heron");
        assertThat(status().kept()).isOne();
        assertThat(status().spentToday())
                .isGreaterThan(Tokens.of(writer.prompts().getFirst().length()));
    }

    @Tag("long")
    @Test
    void aSettingThatChangesDuringACallHoldsForTheNext() {
        setNotes("auto");
        commit("Heron");
        commit("Egret");
        writer.does("git -C '" + repository.folder + "' config rekal.redact Heron\n" + ScriptedWriter.SOUND);

        assertThat(step()).contains(Duration.ZERO);
        step();

        assertThat(writer.prompts()).hasSize(2).noneMatch(prompt -> prompt.contains("Heron"));
    }

    @Tag("long")
    @Test
    void workWhileNotesWereOffStaysUnsent() {
        setNotes("auto");
        step();
        setNotes("off");
        commit("Heron");
        step();
        setNotes("auto");
        commit("Egret");
        step();

        assertThat(writer.prompts()).singleElement().asString().contains("Egret");
    }

    @Tag("long")
    @Test
    void aNoThatTheWorkerNeverSawCountsTooAndSparesEarlierWork() {
        setNotes("auto");
        commit("Stork");
        boolean isOn = repository.withEngine(engine -> new AutoNotes(engine).isOn());
        assertThat(isOn).isTrue();
        // The worker has seen the yes by the real clock, so the timeline goes on from there.
        work.pass(Duration.between(work.now(), Instant.now()));
        setNotes("off");
        commit("Heron");
        setNotes("auto");
        commit("Egret");

        ConsentPeriod period = new NoteConsent(repository.open()).period().orElseThrow();
        List<String> covered = repository.read(view -> new DueWork(view, period.scope())
                .find().stream()
                        .filter(task -> period.covers(task, view))
                        .map(task -> task.changes().getFirst().message().strip())
                        .toList());
        assertThat(covered).containsExactly("Add Egret", "Add Stork");
    }

    @Tag("long")
    @Test
    void takingBackARepositorysNoIsAYesFromThenOn() {
        repository.git("config", "--global", "rekal.notes", "auto");
        backdate(repository.home.resolve(".gitconfig"));
        setNotes("off");
        commit("Heron");
        repository.git("config", "--unset", "rekal.notes");
        step();

        assertThat(status().auto()).isTrue();
        assertThat(writer.prompts()).isEmpty();
    }

    @Tag("long")
    @Test
    void aSettingThatCameWithTheCloneIsNoConsent() {
        work.type("team.config", "[rekal]\nnotes = auto\n");
        repository.git("config", "include.path", "../team.config");
        Stream.of("team.config", ".git/config").map(repository.folder::resolve).forEach(this::backdate);
        commit("Heron");
        step();

        assertThat(writer.prompts()).isEmpty();
        assertThat(repository.problems()).anyMatch(problem -> problem.contains("comes with the repository"));
    }

    @Tag("long")
    @Test
    void anAmendARebaseAndASquashCostNoCall() {
        setNotes("auto");
        repository.git("checkout", "--quiet", "-b", "topic");
        commit("Heron");
        commit("Egret");
        step();
        assertThat(writer.prompts()).hasSize(2);

        work.later("commit", "--quiet", "--amend", "--message", "Add the egret");
        step();
        repository.git("checkout", "--quiet", "main");
        work.type("other.txt", "Typed by hand.\n");
        work.commit("Move on");
        work.later("rebase", "--quiet", "main", "topic");
        step();
        repository.git("checkout", "--quiet", "main");
        repository.git("merge", "--quiet", "--squash", "topic");
        work.commit("Add both birds");
        repository.git("branch", "--quiet", "-D", "topic");
        step();

        assertThat(writer.prompts()).hasSize(2);
    }

    @Tag("long")
    @Test
    void talkThatLedToNoCommitIsNotedOnceItsSessionHasEnded() {
        setNotes("auto");
        work.next(repository.claude())
                .human("Should the herons get a queue?")
                .assistant("No, since there are only two.");
        ClaudeTranscript live = repository.claude();
        live.time = Instant.now().minus(Duration.ofMinutes(10));
        live.human("Should the egrets get a queue?").assistant("Yes, since there are many.");
        step();

        assertThat(writer.prompts()).singleElement().asString().contains("herons");
    }

    @Tag("long")
    @ParameterizedTest
    @ValueSource(
            strings = {
                "echo 'Please log in' >&2; exit 1",
                "sleep 600",
                "yes",
                "echo 'May I read the files first?'",
                "echo '{\"kind\": \"cause\", \"text\": \"It breaks `FluxCapacitor` after 88 tries.\", \"cites\": [1]}'"
            })
    void aBadWriterCostsOneProblemAndALaterRetry(String script) {
        repository.git("config", "rekal.writerTimeout", "2");
        repository.git("config", "rekal.notesBudget", "9000000");
        writer.does(script);
        setNotes("auto");
        Stream.of("Heron", "Egret", "Stork").forEach(this::commit);

        assertThat(step()).get().matches(Duration::isPositive);
        step();

        assertThat(writer.prompts())
                .as("the second failure shows that the writer is at fault")
                .hasSize(2);
        assertThat(problems()).hasSize(1);
        assertThat(status()).returns(3, NoteStatus::dueCalls).returns(0L, NoteStatus::kept);
        assertThat(status().spentToday()).isPositive();

        writer.does(ScriptedWriter.SOUND);
        repository.git("config", "rekal.writerTimeout", "600");
        step();

        assertThat(problems()).isEmpty();
        assertThat(status()).returns(0, NoteStatus::dueCalls).returns(3L, NoteStatus::kept);
    }

    @Tag("long")
    @Test
    void workThatAlwaysFailsHoldsUpNoOtherAndIsGivenUp() {
        writer.does("case $prompt in *Egret*) exit 1 ;; esac\n" + ScriptedWriter.SOUND);
        setNotes("auto");
        commit("Heron");
        commit("Egret");
        step();
        assertThat(status()).returns(1L, NoteStatus::kept).returns(1, NoteStatus::failedCalls);

        NotePlan.Call call = repository
                .read(view -> NotePlan.of(view, List.of(NoteScope.ALL)))
                .calls()
                .getFirst();
        WriterFailures failures = new WriterFailures(repository.open());
        List<Long> minutes = new ArrayList<>();
        while (failures.notBefore(call) < Long.MAX_VALUE) {
            minutes.add(Duration.ofMillis(
                            failures.notBefore(call) - failures.attemptsAt(call).failed())
                    .toMinutes());
            failures.begin(call);
            failures.failed(call, "it failed");
        }
        commit("Stork");
        step();

        assertThat(minutes).containsExactly(1L, 5L, 25L, 125L, 625L);
        assertThat(status().kept()).isEqualTo(2);
        assertThat(problems()).hasSize(1);
    }

    @Tag("long")
    @Test
    void twoRepositoriesShareOneBudget() {
        EngineRepository other = new EngineRepository(directory, "other");
        other.init();
        Timeline elsewhere = new Timeline(other);
        writer = new ScriptedWriter(repository);
        commit("Heron");
        elsewhere.pass(Duration.ofHours(1));
        commit("Egret", elsewhere);
        long oneCall = repository
                .read(view -> NotePlan.of(view, List.of(NoteScope.ALL)))
                .tokens();
        repository.git("config", "--global", "rekal.notesBudget", "" + oneCall * 3 / 2);
        repository.git("config", "--global", "rekal.notes", "auto");
        work.pass(Duration.ofHours(-1));
        Stream.of("home/.gitconfig", "repo/.git/config", "other/.git/config")
                .map(directory::resolve)
                .forEach(this::backdate);

        AsyncTask<Optional<Duration>> meanwhile = AsyncTask.start(this::step);
        other.withEngine(engine -> new AutoNotes(engine).step(true));
        meanwhile.result();

        assertThat(writer.prompts()).hasSize(1);
        assertThat(Stream.of(status(), other.read(view -> NoteStatus.of(view, _ -> {}))))
                .extracting(NoteStatus::dueCalls)
                .containsExactlyInAnyOrder(0, 1);
    }

    @Tag("long")
    @Test
    void newNotesAskForAPushIfTheUserShares() {
        repository.git("config", "rekal.share", "true");
        setNotes("auto");
        commit("Heron");
        step();

        assertThat(new Store(repository.store()).shareRequest("push")).exists();
    }

    @Tag("long")
    @Test
    void aPlanThatAnotherProcessHasCarriedOutSendsNothing() {
        setNotes("auto");
        commit("Heron");
        NotePlan plan = repository.read(view -> NotePlan.of(view, List.of(NoteScope.ALL)));
        step();

        assertThat(repository.read(view -> new NoteRun(view, plan).run(_ -> {})).calls())
                .isZero();
        assertThat(writer.prompts()).hasSize(1);
    }

    @Tag("long")
    @Test
    void anExchangeIsAwaitedUntilItsAnswerButNotForEver() {
        ClaudeTranscript session = work.agentWrites("Heron.java", Timeline.CACHE);
        assertThat(List.of(isOverAfter(5), isOverAfter(60))).containsExactly(false, true);

        work.next(session).assistant("It is written.");
        assertThat(List.of(isOverAfter(1), isOverAfter(5))).containsExactly(false, true);
    }

    private boolean isOverAfter(int seconds) {
        repository.checkpoint();
        return repository.read(view -> {
            RecentFamily family = RecentFamily.since(Instant.EPOCH, view).getFirst();
            return ExchangeWait.of(family, family.ended())
                    .isOver(family, family.ended().plusSeconds(seconds), view);
        });
    }
}
