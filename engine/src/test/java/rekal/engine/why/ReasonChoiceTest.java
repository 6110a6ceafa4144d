package rekal.engine.why;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Timeline.RETRY;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.engine.InEngineRepository;
import rekal.search.standing.Standing;
import rekal.search.why.Reason;
import rekal.search.why.WhyAnswer;
import rekal.search.why.WhyRequest;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Timeline;

class ReasonChoiceTest extends InEngineRepository {
    private static final String ATTEMPTS = "src/Retry.java:2";

    private static final String GATEWAY =
            "The gateway bans a client at the thirteenth try, so MAX_ATTEMPTS must stay at 12.";

    private Timeline work;

    @BeforeEach
    void makeTheFirstCommit() {
        work = new Timeline(repository);
    }

    private WhyAnswer answer(String target) {
        repository.checkpoint();
        return repository.read(view -> new Explainer(view).answer(WhyRequest.of(target)));
    }

    @Test
    void theLinesOwnRareWordBeatsWhatIsMerelyNearTheEdit() {
        ClaudeTranscript session =
                work.next(repository.claude()).human("go ahead").assistant(GATEWAY);
        IntStream.range(0, 10).forEach(step -> session.assistant("Now let me look at helper " + step + ":"));
        session.assistant("The log gets timestamps, because the operators could not tell when an outage began.");
        work.writes(session, "src/Retry.java", RETRY);
        work.commit("Harden the sender");

        assertThat(answer(ATTEMPTS).reasons()).singleElement().satisfies(reason -> {
            assertThat(reason.text()).isEqualTo(GATEWAY);
            assertThat(reason.standing().state()).isEqualTo(Standing.State.STANDS);
        });
    }

    @Test
    @Tag("long")
    void anAnswerThatSaysWhyStandsBesideARequestThatDoesNot() {
        String request = "Give the zeppelin sender twelve attempts, in the usual style of the billing module.";
        work.writes(work.next(repository.claude()).human(request), "src/Retry.java", RETRY)
                .assistant("Twelve attempts, because support promises delivery within the hour.");
        work.commit("Change the sender");

        assertThat(answer(ATTEMPTS).reasons()).anyMatch(reason -> reason.text().contains("support promises"));
    }

    @Test
    @Tag("long")
    void theReasonForASmallEditNeedsNoWordOfItsCode() {
        String reason = "Twelve, because support promises delivery within the hour.";
        work.writes(work.next(repository.claude()).human("Limit it"), "src/Retry.java", RETRY)
                .assistant(reason);
        work.commit("Change the sender");

        assertThat(answer(ATTEMPTS).reasons()).extracting(Reason::text).containsExactly(reason);
    }

    @Test
    @Tag("long")
    void aBareRequestAndItsReportAreNoReasons() {
        work.writes(work.next(repository.claude()).human("Please add MAX_ATTEMPTS to Retry"), "src/Retry.java", RETRY)
                .assistant("Done. I added MAX_ATTEMPTS to Retry.java as you asked.");
        work.commit("Add a limit of attempts to the sender");

        WhyAnswer answer = answer(ATTEMPTS);

        assertThat(answer.reasons()).isEmpty();
        assertThat(answer.explanation().sessions()).hasSize(1);
    }

    @Test
    @Tag("long")
    void theReasonForAnEarlierValueIsDeadAndComesLast() {
        String first = "MAX_ATTEMPTS is 15, because an outage of the gateway may last for a whole weekend.";
        ClaudeTranscript session = work.writes(
                work.next(repository.claude()).human("Retry deliveries").assistant(first),
                "src/Retry.java",
                RETRY.replace("= 12", "= 15"));
        String earlier = work.commit("Retry");
        work.writes(work.next(session).human("Lower it").assistant(GATEWAY), "src/Retry.java", RETRY);
        String lowered = work.commit("Try less often\n\nFifteen attempts got two customers locked out last week.");

        List<Reason> reasons = answer(ATTEMPTS).reasons();

        assertThat(reasons)
                .extracting(reason ->
                        reason.kind().label() + " " + reason.standing().state().label())
                .containsExactly("written stands", "commit stands", "written replaced");
        assertThat(reasons.getLast().text()).isEqualTo(first);
        assertThat(reasons.getLast().standing().commit()).isEqualTo(lowered);
        assertThat(answer(earlier).reasons().getLast().standing().commit()).isEqualTo(lowered);
    }
}
