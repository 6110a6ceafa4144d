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
import rekal.capture.ledger.StoredNote;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.Ulid;
import rekal.index.link.Footprint;
import rekal.index.lucene.CodeAnalyzer;
import rekal.search.query.SpellingCorrection;
import rekal.search.quote.Snippet;
import rekal.search.rank.Signal;
import rekal.search.standing.Standing;

/**
 * The answer to a search.
 *
 * @param mode what actually ran
 * @param total how many sessions matched, of which {@code hits} are the first
 * @param weak whether even the best session and the best commit have little to do with the query
 * @param commits those whose messages match, the best first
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
        List<CommitHit> commits,
        List<SpellingCorrection> corrections,
        boolean trimmed,
        List<String> notes) {
    /**
     * A session, with its best passages first.
     *
     * @param score between 0 and 1; it orders the hits of one search and means nothing across searches
     * @param notes those of its notes that answer the query, the best first. A model wrote them; {@code passages} were said
     * @param signals what the score was made of, before it was brought between 0 and 1
     * @param repository where it was found, in a search of several
     */
    public record Hit(
            StoredSession session,
            Footprint footprint,
            double score,
            List<NoteHit> notes,
            List<Excerpt> passages,
            Map<Signal, Double> signals,
            @Nullable Path repository) {
        /** The signals by their names in output. */
        public Map<String, Double> shares() {
            Map<String, Double> shares = new LinkedHashMap<>();
            signals.forEach((signal, share) -> shares.put(signal.label(), share));
            return shares;
        }

        Hit scored(double other) {
            return new Hit(session, footprint, other, notes, passages, signals, repository);
        }

        /** When its best passage was said. */
        public Instant time() {
            return requireNonNullElse(passages.getFirst().time(), session.startedAt());
        }

        public Hit with(List<Excerpt> others) {
            return new Hit(session, footprint, score, notes, others, signals, repository);
        }

        public Hit withNotes(List<NoteHit> others) {
            return new Hit(session, footprint, score, others, passages, signals, repository);
        }

        /**
         * A shorter hit with at most {@code most} files and commits. The commits start at the one that its best passage
         * led to.
         */
        public Hit naming(int most) {
            List<Footprint.Made> commits = footprint.commits().stream()
                    .skip(footprint
                            .commitAfter(time())
                            .map(footprint.commits()::indexOf)
                            .orElse(0))
                    .limit(Math.max(1, most))
                    .toList();
            return new Hit(
                    session.withFiles(session.files().stream().limit(most).toList()),
                    new Footprint(commits, footprint.code()),
                    score,
                    notes,
                    passages,
                    signals,
                    repository);
        }
    }

    /**
     * A commit whose message matches. Secrets are redacted.
     *
     * @param time the author's
     * @param snippet the part of its body that matches best; its subject if it has no body
     * @param score between 0 and 1; it orders the commits of one search, and does not compare with a session's
     * @param repository where it was found, in a search of several
     */
    public record CommitHit(
            String commit,
            String subject,
            Instant time,
            String author,
            String snippet,
            List<Highlight> highlights,
            double score,
            Relevance relevance,
            @Nullable Path repository) {

        /** With its subject and its snippet each shortened to about so many characters. */
        public CommitHit cutTo(int length) {
            Snippet shorter = Highlight.around(snippet, highlights, length);
            return new CommitHit(
                    commit,
                    Snippet.of(subject, Map.of(), length).text(),
                    time,
                    author,
                    shorter.text(),
                    Highlight.in(shorter),
                    score,
                    relevance,
                    repository);
        }
    }

    /** How well a commit answers, beside the sessions. */
    public enum Relevance {
        /** It is the better answer, or the newer one, and should be read before the sessions. */
        LEADS,
        /** It answers about as well as they do. */
        ANSWERS,
        /** It only shares some words with the query. */
        NEAR
    }

    /**
     * A few lines of one turn.
     *
     * @param sessionId the hit's session, or one of its subagents
     * @param role a turn's role, or {@code tool} for the path or command of a call after that turn
     * @param standing whether the code that it is about is still there
     */
    public record Excerpt(
            String sessionId,
            int turn,
            String role,
            @Nullable Instant time,
            String snippet,
            List<Highlight> highlights,
            Standing standing) {
        public String shortId() {
            return Ulid.shorten(sessionId);
        }

        /** Shortened to about so many characters, around its first match. */
        public Excerpt cutTo(int length) {
            Snippet shorter = Highlight.around(snippet, highlights, length);
            return new Excerpt(sessionId, turn, role, time, shorter.text(), Highlight.in(shorter), standing);
        }
    }

    /**
     * A note that answers the query.
     *
     * @param weight from 1, if it explains a few lines, to 3, if it belongs in any summary
     * @param standing whether the code that it is about is still there
     * @param commit the one that has its work; null for talk that led to none
     * @param lines those that it explains, such as {@code src/Retry.java:40-44}
     * @param reworded whether the text is a person's, and not the model's
     * @param cites never empty
     */
    public record NoteHit(
            String id,
            String kind,
            String text,
            List<Highlight> highlights,
            int weight,
            Standing standing,
            @Nullable String commit,
            List<String> lines,
            String writer,
            boolean reworded,
            List<Cited> cites) {
        /** A statement that a note rests on. {@code sessionId} may be a subagent's. */
        public record Cited(String sessionId, int turn, String role, String text) {}

        static NoteHit of(StoredNote note, Snippet marked, Standing standing, @Nullable String commit) {
            return new NoteHit(
                    note.id(),
                    note.kind().label(),
                    marked.text(),
                    Highlight.in(marked),
                    note.weight(),
                    standing,
                    commit,
                    note.lines().stream().map(StoredNote.Anchor::place).toList(),
                    note.writer(),
                    note.reworded(),
                    note.cites().stream()
                            .map(cited -> new Cited(
                                    cited.sessionId(),
                                    cited.turn(),
                                    cited.role().label(),
                                    cited.text()))
                            .toList());
        }
    }

    /** The characters of a snippet that match a word of the query, the end excluded. */
    public record Highlight(int start, int end) {
        /** The part of a text, of about so many characters, that has most of its highlighted words. */
        private static Snippet around(String text, List<Highlight> highlights, int length) {
            Map<String, Float> matches = new HashMap<>();
            highlights.forEach(match -> CodeAnalyzer.INSTANCE
                    .words(text.substring(match.start(), match.end()))
                    .forEach(word -> matches.put(word.term(), 1f)));
            return Snippet.of(text, matches, length);
        }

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
                                hit.notes(),
                                hit.passages(),
                                hit.signals(),
                                hit.repository()))
                        .toList(),
                commits,
                corrections,
                trimmed,
                notes);
    }

    /** Whether neither a session nor a commit was found. */
    public boolean isEmpty() {
        return hits.isEmpty() && commits.isEmpty();
    }

    public SearchResult withNotes(List<String> otherNotes) {
        return new SearchResult(query, mode, total, weak, hits, commits, corrections, trimmed, List.copyOf(otherNotes));
    }

    public SearchResult trimmedTo(List<Hit> fewer) {
        return trimmedTo(fewer, commits);
    }

    public SearchResult trimmedTo(List<Hit> fewer, List<CommitHit> fewerCommits) {
        boolean lost = trimmed || !fewer.equals(hits) || !fewerCommits.equals(commits);
        return new SearchResult(query, mode, total, weak, fewer, fewerCommits, corrections, lost, notes);
    }
}
