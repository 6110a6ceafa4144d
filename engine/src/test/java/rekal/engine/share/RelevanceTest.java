package rekal.engine.share;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RelevanceTest {
    private static final String COMMIT = "Cache accounts for 30 seconds\nsrc/AccountCache.java";
    private static final String WORK = "Keep accounts in memory, with a short lifetime. The cache is written.";
    private static final String NOTE =
            "Draft a note to the personnel office about my surgery. Dear colleagues, I need leave.";

    private static Relevance.Exchange talk(int start, String text) {
        return new Relevance.Exchange(start, text.lines().findFirst().orElseThrow(), text, Relevance.Kind.TALK);
    }

    private static Relevance.Exchange work(int start, String prompt) {
        return new Relevance.Exchange(start, prompt, prompt, Relevance.Kind.WORK);
    }

    private static List<Integer> unrelated(Relevance.Exchange... exchanges) {
        return new Relevance(List.of(exchanges), COMMIT, false)
                .unrelated().stream().boxed().toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                NOTE,
                "Write to HR that my bank account changed, so that payroll sends the salary there.",
                "Please write it short: I am resigning.",
                "Is a fever of 39 dangerous for a child? Not by itself.",
                "Schreib der Personalabteilung, dass ich ab März in Elternzeit bin.",
                "给人事部写一封信，我下个月要请病假。",
                "I will stop working next week, but do not tell anyone yet. Understood.",
                "I have cancer."
            })
    void talkAboutOtherThingsIsUnrelatedBeforeTheWorkAndAfterIt(String text) {
        assertThat(unrelated(talk(0, text), work(2, WORK), talk(4, text), work(6, "Fix the test")))
                .containsExactly(0, 4);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Why not Redis for the cache? An account in memory needs no other service.",
                "How long a lifetime? Short, since a suspended account must be locked out.",
                "Should AccountCache be shared between threads?",
                "Thanks, looks good. Commit it."
            })
    void talkAboutTheWorkOrAboutNothingIsNot(String text) {
        assertThat(unrelated(talk(0, NOTE), talk(2, text), work(4, WORK))).containsExactly(0);
    }

    @Test
    void aFixMayBeOfSomethingThatWasNotTalkedAbout() {
        assertThat(unrelated(talk(0, NOTE), work(2, "ok, fix it"))).containsExactly(0);
        assertThat(unrelated(
                        talk(0, "Review it.\nOne: the cache never expires. Two: a typo."), work(2, "fix them all")))
                .isEmpty();
    }

    @Test
    void aQuestionAboutAProposalTakesItAlong() {
        assertThat(unrelated(
                        talk(0, NOTE),
                        talk(2, "Invoices are charged twice. Thoughts?\nAn idempotency key. A lock would stall."),
                        talk(4, "Why not the lock?\nIts holder may crash."),
                        work(6, "yes, go ahead")))
                .containsExactly(0);
    }

    @Test
    void aLookAtTheCodeNeedsFewerTermsInCommonButSome() {
        String look =
                "Where do logins go? Through the gateway, the session filter and the account store. src/Login.java";

        assertThat(unrelated(
                        new Relevance.Exchange(0, NOTE, NOTE + " README.md", Relevance.Kind.STUDY),
                        new Relevance.Exchange(2, look, look, Relevance.Kind.STUDY),
                        work(4, WORK)))
                .containsExactly(0);
    }

    @Test
    void commonWordsOfAnotherLanguageAreNoSubject() {
        assertThat(unrelated(talk(0, "休職したいというメールを書いてください。よろしくお願いします。"), work(2, "失敗したら再試行するようにしてください。よろしくお願いします。")))
                .containsExactly(0);
        assertThat(unrelated(
                        talk(0, "Ich bin krank und kann nicht zu der Feier, das ist schade."),
                        work(2, "Ich will, dass der Speicher nicht zu voll ist und das kann er.")))
                .containsExactly(0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "yes",
                "Do b.",
                "OK, go ahead with the second option",
                "Makes sense, implement your recommendation",
                "ja, mach",
                "2"
            })
    void aGoAheadCarriesOutTheProposalBeforeItButNoAside(String prompt) {
        String proposal = "Logins are slow. Either batch the lookups, or remember their answers.";

        assertThat(unrelated(talk(0, proposal), work(2, prompt))).isEmpty();
        assertThat(unrelated(work(0, WORK), talk(2, NOTE), work(4, prompt))).containsExactly(2);
        assertThat(unrelated(talk(0, proposal), work(2, "Fix the test"))).containsExactly(0);
    }
}
