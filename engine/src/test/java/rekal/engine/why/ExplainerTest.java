package rekal.engine.why;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Timeline.RETRY;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.engine.InEngineRepository;
import rekal.search.why.WhyAnswer;
import rekal.search.why.WhyRequest;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Timeline;

class ExplainerTest extends InEngineRepository {
    private static final String ATTEMPTS = "src/Retry.java:2";

    private static final String GATEWAY =
            "The gateway bans a client at the thirteenth attempt, so MAX_ATTEMPTS must stay at 12.";

    private Timeline work;

    @BeforeEach
    void makeTheFirstCommit() {
        work = new Timeline(repository);
    }

    private WhyAnswer answer(String target) {
        repository.checkpoint();
        return repository.read(view -> new Explainer(view).answer(WhyRequest.of(target)));
    }

    /** The native ids of the sessions behind a target. */
    private List<String> why(String target) {
        return answer(target).explanation().sessions().stream()
                .map(source -> source.session().nativeId())
                .toList();
    }

    /** Each as "source|text". */
    private List<String> reasons(String target) {
        return answer(target).reasons().stream()
                .map(reason -> reason.kind().label() + "|" + reason.text())
                .toList();
    }

    private String turnsOfTheFirstSession(String target) {
        return answer(target).explanation().sessions().getFirst().turns().toString();
    }

    private ClaudeTranscript wroteRetry() {
        ClaudeTranscript session = work.writes(
                work.next(repository.claude())
                        .human("Make deliveries try again")
                        .assistant(GATEWAY),
                "src/Retry.java",
                RETRY);
        work.commit("Retry");
        return session;
    }

    @Test
    void aShortReplyPointsAtTheOptionThatItChose() {
        work.writes(
                work.next(repository.claude())
                        .human("How should failed deliveries be handled?")
                        .assistant("""
        a) Put them in a queue, because then an operator can decide about each one of them later on.

        b) Give up after half a day, because a customer who has been down so long has lost the events anyway.
        """)
                        .human("do b"),
                "src/Retry.java",
                RETRY);
        work.commit("Retry");

        assertThat(reasons(ATTEMPTS).toString())
                .contains("Give up after half a day")
                .doesNotContain("an operator");
    }

    @Test
    void aLeadInDoesNotBringTheOptionsThatWereNotPicked() {
        work.writes(
                work.next(repository.claude())
                        .human("How should failed deliveries be handled?")
                        .assistant("""
                There are two ways to deal with a delivery whose attempts are used up:

                1. Give up after half a day, because the events are stale by then.
                2. Put it in a queue, because an operator can then decide.
                """)
                        .human("do 1"),
                "src/Retry.java",
                RETRY);
        work.commit("Retry");

        assertThat(reasons(ATTEMPTS).toString()).contains("Give up after").doesNotContain("an operator");
    }

    @Test
    void aSubagentsEditHasItsParentsReasonAndAPlanItsPlanning() {
        String plan =
                "# Plan\n\n## Steps\n\nWrite the class that decides about the next delay, and have the sender ask it after each failure. Then add tests for the first and the last try, and update the manual where it speaks of failures.";
        work.next(repository.claude())
                .human("What limits do we have?")
                .assistant(GATEWAY)
                .call("ExitPlanMode", "plan", plan);
        ClaudeTranscript carrying =
                work.next(repository.claude()).human("Implement the following plan:\n\n" + plan, "planContent", plan);
        work.writes(work.next(carrying.subagent("a1")).human("Write src/Retry.java"), "src/Retry.java", RETRY);
        work.commit("Retry");

        assertThat(reasons(ATTEMPTS)).contains("written|" + GATEWAY);
    }

    @Test
    void aLaterObjectionIsShownBesideTheReason() {
        wroteRetry();
        work.next(repository.claude())
                .human(
                        "MAX_ATTEMPTS = 12 is too low since the new gateway, and we lose deliveries because the retry ends early.");

        assertThat(reasons(ATTEMPTS))
                .contains("written|" + GATEWAY)
                .last()
                .asString()
                .startsWith("later|MAX_ATTEMPTS = 12 is too low");
    }

    @Test
    void aPathMayBeRelativeToTheCallersFolderOrTheRoot() {
        ClaudeTranscript session = work.agentWrites("src/Retry.java", RETRY);
        work.commit("Retry");
        repository.folder = repository.folder.resolve("src");

        for (String target :
                List.of("Retry.java:6", "src/Retry.java:6:12", repository.folder.resolve("Retry.java") + ":2,99")) {
            assertThat(why(target)).as(target).containsExactly(session.id);
        }
    }

    @Test
    void aLineThatWasWrittenTwiceGoesToItsOwnRequest() {
        String check = "    response.raise_for_status()\n";
        String post =
                "def post(url, body):\n    response = session.post(url, body)\n" + check + "    return response.id\n";
        ClaudeTranscript session =
                work.writes(work.next(repository.claude()).human("Check the HTTP status"), "http.py", check);
        work.writes(work.next(session).human("Add a function for uploads"), "http.py", post);
        work.type("http.py", "def fetch(url):\n    response = session.get(url)\n" + check + "\n" + post);
        work.commit("Both");

        assertThat(turnsOfTheFirstSession("http.py:3")).contains("HTTP status");
        assertThat(turnsOfTheFirstSession("http.py:7")).contains("for uploads");
    }
}
