package rekal.search;

import static java.util.Objects.requireNonNullElse;
import static org.apiguardian.api.API.Status.STABLE;

import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.Ulid;
import rekal.index.link.Footprint;
import rekal.index.lucene.CodeAnalyzer;
import rekal.search.query.SpellingCorrection;
import rekal.search.quote.Snippet;
import rekal.search.rank.Signal;

/**
 * The answer to a search.
 *
 * @param mode what actually ran
 * @param total how many sessions matched, of which {@code hits} are the first
 * @param weak whether even the best hit has little to do with the query
 * @param corrections the misspelt words of the query
 * @param trimmed whether something was left out to fit a budget
 * @param notes what the answer had to do without, each in one line
 */
@API(status = STABLE)
public record SearchResult(
        String query,
        Mode mode,
        int total,
        boolean weak,
        List<Hit> hits,
        List<SpellingCorrection> corrections,
        boolean trimmed,
        List<String> notes) {
    /**
     * A session, with its best passages first.
     *
     * @param score between 0 and 1; it orders the hits of one search and means nothing across searches
     * @param signals what the score was made of, before it was brought between 0 and 1
     * @param repository where it was found, in a search of several
     */
    public record Hit(
            StoredSession session,
            Footprint footprint,
            double score,
            List<Excerpt> passages,
            Map<Signal, Double> signals,
            @Nullable Path repository) {
        /** The signals by their names in output. */
        public Map<String, Double> shares() {
            Map<String, Double> shares = new LinkedHashMap<>();
            signals.forEach((signal, share) -> shares.put(signal.label(), share));
            return shares;
        }

        public Hit with(List<Excerpt> others) {
            return new Hit(session, footprint, score, others, signals, repository);
        }

        /**
         * A shorter hit with at most {@code most} files and commits. The commits start at the one that its best passage
         * led to.
         */
        public Hit naming(int most) {
            Instant time = requireNonNullElse(passages.getFirst().time(), session.startedAt());
            List<Footprint.Made> commits = footprint.commits().stream()
                    .skip(footprint
                            .commitAfter(time)
                            .map(footprint.commits()::indexOf)
                            .orElse(0))
                    .limit(Math.max(1, most))
                    .toList();
            return new Hit(
                    session.withFiles(session.files().stream().limit(most).toList()),
                    new Footprint(commits, footprint.code()),
                    score,
                    passages,
                    signals,
                    repository);
        }
    }

    /**
     * A few lines of one turn.
     *
     * @param sessionId the hit's session, or one of its subagents
     * @param role a turn's role, or {@code tool} for the path or command of a call after that turn
     */
    public record Excerpt(
            String sessionId,
            int turn,
            String role,
            @Nullable Instant time,
            String snippet,
            List<Highlight> highlights) {
        public String shortId() {
            return Ulid.shorten(sessionId);
        }

        /** Shortened to about so many characters, around its first match. */
        public Excerpt cutTo(int length) {
            Map<String, Float> matches = new HashMap<>();
            highlights.forEach(match -> CodeAnalyzer.INSTANCE
                    .words(snippet.substring(match.start(), match.end()))
                    .forEach(word -> matches.put(word.term(), 1f)));
            Snippet shorter = Snippet.of(snippet, matches, length);
            return new Excerpt(sessionId, turn, role, time, shorter.text(), Highlight.in(shorter));
        }
    }

    /** The characters of a snippet that match a word of the query, the end excluded. */
    public record Highlight(int start, int end) {
        static List<Highlight> in(Snippet snippet) {
            return snippet.highlights().stream()
                    .map(match -> new Highlight(match.start(), match.end()))
                    .toList();
        }
    }

    /**
     * The result as of a moment: without later commits, and with each session replaced by what {@code then} returns for
     * it.
     */
    public SearchResult asOf(Instant moment, UnaryOperator<StoredSession> then) {
        return new SearchResult(
                query,
                mode,
                total,
                weak,
                hits.stream()
                        .map(hit -> new Hit(
                                then.apply(hit.session()),
                                hit.footprint().asOf(moment),
                                hit.score(),
                                hit.passages(),
                                hit.signals(),
                                hit.repository()))
                        .toList(),
                corrections,
                trimmed,
                notes);
    }

    public SearchResult withNotes(List<String> otherNotes) {
        return new SearchResult(query, mode, total, weak, hits, corrections, trimmed, List.copyOf(otherNotes));
    }

    public SearchResult trimmedTo(List<Hit> fewer) {
        return new SearchResult(query, mode, total, weak, fewer, corrections, trimmed || !fewer.equals(hits), notes);
    }
}
