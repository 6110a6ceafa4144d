package rekal.engine.search;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.NoteReplies.note;

import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.Progress;
import rekal.engine.InEngineRepository;
import rekal.engine.model.Models;
import rekal.engine.notes.Noting;
import rekal.search.Filters;
import rekal.search.Mode;
import rekal.search.SearchRequest;
import rekal.search.SearchResult;
import rekal.search.rank.Signal;
import rekal.testkit.ClaudeTranscript;

/** For each signal, a question that is answered rightly with it and wrongly without it. */
class SignalsTest extends InEngineRepository {
    /** Long enough to end a passage. */
    private static final String OTHER_WORK =
            "We also tidied the imports, renamed some helpers and ran the whole suite again. ".repeat(8);

    private record Question(String query, Mode mode, String session) {}

    @Test
    @Tag("long")
    void eachSignalDecidesAQuestion() {
        Map<Signal, Question> questions = new EnumMap<>(Signal.class);

        questions.put(
                Signal.MEANING,
                new Question(
                        "money arithmetic mistakes",
                        Mode.HYBRID,
                        session("Invoice totals were a cent off, since a double cannot hold prices exactly.")));

        questions.put(
                Signal.WORDS,
                new Question(
                        "webhook signature",
                        Mode.KEYWORD,
                        session("The signature is checked before any parsing of the webhook.", OTHER_WORK, "Done.")));
        session("The webhook is new.", OTHER_WORK, "The signature is new.");

        questions.put(
                Signal.PAIRS,
                new Question(
                        "connection pool",
                        Mode.KEYWORD,
                        session("The connection pool was too small for the nightly import.")));
        session("The pool had no free worker for that connection.");

        questions.put(
                Signal.SESSION,
                new Question(
                        "cron overlap lease",
                        Mode.KEYWORD,
                        session(
                                "The cron ran twice today, as the log shows.",
                                OTHER_WORK,
                                "An overlap did it today, as the log shows.",
                                OTHER_WORK,
                                "A lease stops that today, as the log shows.")));
        session(
                "The cron ran, the cron failed, the cron ran again.",
                OTHER_WORK,
                "That cron is fine, and so is the next cron.",
                OTHER_WORK,
                "That stops it today, as the log shows and the next night will prove.");

        ClaudeTranscript titled = repository
                .claude()
                .human("Thumbnail sizes")
                .assistant("Each thumbnail is made once and then kept for a while.");
        questions.put(Signal.TITLE, new Question("thumbnail", Mode.KEYWORD, titled.id));
        session("A thumbnail is a thumbnail of a thumbnail.");

        questions.put(
                Signal.LENGTH,
                new Question(
                        "quota",
                        Mode.KEYWORD,
                        session("The quota is counted for each tenant, not for each user. "
                                + "Tenants share their users, their seats and their bills. ".repeat(3))));
        session(
                "The quota was shown, as was the next quota.",
                "x".repeat(690),
                OTHER_WORK,
                "Was that quota the right quota, or the old quota?",
                "y".repeat(690),
                OTHER_WORK,
                OTHER_WORK + "Then lunch.",
                OTHER_WORK + "Then tea.");

        ClaudeTranscript inMarch = repository.claude();
        inMarch.time = Instant.parse("2025-03-10T10:00:00Z");
        questions.put(
                Signal.DATE,
                new Question(
                        "sitemap in March 2025",
                        Mode.KEYWORD,
                        inMarch.human("Please have a look")
                                .assistant("We mended the sitemap, among other things.")
                                .id));
        session("The sitemap, the sitemap.");

        questions.put(
                Signal.EXACT,
                new Question(
                        "retryBudget",
                        Mode.KEYWORD,
                        session("Among other things we set retryBudget, and went on with the rest of the work.")));
        session("retry_budget, retry_budget: the retry budget.");

        questions.put(
                Signal.NOTE,
                new Question(
                        "stampede expiry jitter",
                        Mode.KEYWORD,
                        session("All keys ran out in the same second, so each expiry is now a random while later.")));
        session("That expiry was not the expiry that the customer had ordered.");
        Noting.write(
                repository,
                note(
                        "decision",
                        "Each expiry has jitter, because a stampede followed when all keys ran out.",
                        "All keys ran out"));

        new Models(repository.environment()).use("minilm", false, Progress.NONE);
        repository.checkpoint();
        repository.with(rekal -> rekal.embed(Progress.NONE));

        assertThat(questions).containsOnlyKeys(Signal.values()).allSatisfy((signal, question) -> {
            List<SearchResult.Hit> hits = repository
                    .search(new SearchRequest(question.query(), question.mode(), 5, Filters.NONE))
                    .hits();
            SearchResult.Hit firstWithout =
                    Collections.max(hits, Comparator.comparingDouble(hit -> scoreWithout(signal, hit)));
            String shares = signal + " in "
                    + hits.stream().map(SearchResult.Hit::signals).toList();
            assertThat(hits.getFirst().session().nativeId()).as(shares).isEqualTo(question.session());
            assertThat(firstWithout.session().nativeId())
                    .as("without " + shares)
                    .isNotEqualTo(question.session());
        });
    }

    private String session(String... answers) {
        ClaudeTranscript session = repository.claude().human("Please have a look");
        Stream.of(answers).forEach(session::assistant);
        return session.id;
    }

    private static double scoreWithout(Signal signal, SearchResult.Hit hit) {
        return hit.signals().entrySet().stream()
                .filter(share -> share.getKey() != signal)
                .mapToDouble(Map.Entry::getValue)
                .sum();
    }
}
