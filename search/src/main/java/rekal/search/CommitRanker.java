package rekal.search;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import rekal.capture.git.CommitMessage;
import rekal.index.lucene.CodeAnalyzer;
import rekal.index.lucene.StopWords;
import rekal.search.query.DateHint;
import rekal.search.query.ParsedQuery;
import rekal.search.quote.Snippet;

/**
 * Ranks commits by their messages. Lucene's BM25 only makes a shortlist. A commit is judged by what would be shown of it,
 * so that the long message of a squashed branch does not match by words that lie far apart.
 */
final class CommitRanker {
    private static final int SHORTLIST = 12;
    private static final int SNIPPET_LENGTH = 420;

    private static final double SUBJECT_WEIGHT = 0.2;
    private static final double PAIR_WEIGHT = 0.2;
    private static final double DATE_WEIGHT = 0.3;

    /** A body may give the reason that a subject has no room for. */
    private static final double BODY_WEIGHT = 0.05;

    /** A long message has the words by chance more often, so its length in snippets counts against it, by its logarithm. */
    private static final double LENGTH_WEIGHT = 0.08;

    /** What a host adds to the subject of a squashed branch. */
    private static final Pattern PULL_REQUEST = Pattern.compile(" \\(#\\d+\\)$");

    private static final double FULL_SCORE = 1 + SUBJECT_WEIGHT + PAIR_WEIGHT + DATE_WEIGHT + BODY_WEIGHT;

    /**
     * A commit that matches.
     *
     * @param snippet from its body; its subject if it has none
     * @param coverage the {@link QueryCoverage} of its subject and the snippet
     */
    record Match(Search.Shard shard, CommitMessage message, Snippet snippet, double coverage, double score) {
        SearchResult.CommitHit hit(SearchResult.Relevance relevance, double shownScore) {
            return new SearchResult.CommitHit(
                    message.sha(),
                    message.subject(),
                    message.authored(),
                    message.author(),
                    snippet.text(),
                    SearchResult.Highlight.in(snippet),
                    Math.max(1, Math.round(10_000 * shownScore)) / 10_000.0,
                    relevance,
                    shard.repository());
        }
    }

    private final List<Search.Shard> shards;
    private final ParsedQuery query;
    private final Optional<DateHint> date;
    private final QueryCoverage coverage;

    CommitRanker(List<Search.Shard> shards, ParsedQuery query, Optional<DateHint> date, QueryCoverage coverage) {
        this.shards = shards;
        this.query = query;
        this.date = date;
        this.coverage = coverage;
    }

    /** The best first. Of commits that say the same, only the one that was committed last is kept. */
    List<Match> best(int limit) {
        List<Match> all = new ArrayList<>();
        Set<String> texts = new HashSet<>();
        for (Search.Shard shard : shards) {
            new CommitFilter(shard)
                    .candidates(coverage.terms().weights(), query.phrases(), Math.max(limit, SHORTLIST)).stream()
                            .sorted(Comparator.comparing(CommitMessage::committed)
                                    .reversed())
                            .filter(message -> texts.add(wordsOf(message)))
                            .forEach(message -> all.add(match(shard, message)));
        }
        // The body of a pull request's merge is often the subject of its only commit.
        Set<String> subjects = all.stream()
                .filter(match ->
                        !match.message().subject().equals(match.message().body()))
                .map(match -> match.message().subject())
                .collect(Collectors.toSet());
        return all.stream()
                .filter(match -> match.message().body().isEmpty()
                        || !subjects.contains(match.message().body()))
                .sorted(Comparator.comparingDouble(match -> -match.score()))
                .limit(limit)
                .toList();
    }

    private static String wordsOf(CommitMessage message) {
        return PULL_REQUEST.matcher(message.subject()).replaceFirst("") + "\n" + message.body();
    }

    /** One commit, whatever words it has, if it passes the filters. A quoted phrase admits none in this way. */
    Optional<Match> find(Search.Shard shard, String commit) {
        return query.phrases().isEmpty()
                ? new CommitFilter(shard).find(commit).map(message -> match(shard, message))
                : Optional.empty();
    }

    private Match match(Search.Shard shard, CommitMessage message) {
        boolean hasBody = !message.body().isEmpty();
        String text = hasBody ? message.body() : message.subject();
        Snippet snippet = Snippet.of(text, coverage.terms().weights(), SNIPPET_LENGTH);
        String shown = message.subject() + "\n" + snippet.text();
        List<CodeAnalyzer.Word> words = CodeAnalyzer.INSTANCE.words(shown);
        double covered = coverage.in(words);
        double inSubject = coverage.in(words.stream()
                .filter(word -> word.end() <= message.subject().length())
                .toList());
        double score = covered
                + SUBJECT_WEIGHT * inSubject
                + PAIR_WEIGHT * shareOfPairs(words, shown)
                + covered * ((hasBody ? BODY_WEIGHT : 0) + (isOfTheDate(message) ? DATE_WEIGHT : 0));
        double length = Math.log(Math.max(1, (double) text.length() / SNIPPET_LENGTH));
        return new Match(shard, message, snippet, covered, score / FULL_SCORE / (1 + LENGTH_WEIGHT * length));
    }

    private double shareOfPairs(List<CodeAnalyzer.Word> words, String text) {
        long found = words.stream()
                .filter(word -> !word.joined() && !StopWords.has(word, text))
                .map(CodeAnalyzer.Word::term)
                .gather(Gatherers.windowSliding(2))
                .filter(query.pairs()::contains)
                .distinct()
                .count();
        return (double) found / Math.max(1, query.pairs().size());
    }

    private boolean isOfTheDate(CommitMessage message) {
        long time = message.authored().toEpochMilli();
        return date.stream()
                .flatMap(days -> days.spans(time, time).stream())
                .anyMatch(span -> time >= span[0] && time < span[1]);
    }
}
