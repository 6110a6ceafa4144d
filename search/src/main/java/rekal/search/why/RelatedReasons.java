package rekal.search.why;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rekal.capture.ledger.StoredSession;
import rekal.index.lucene.CodeAnalyzer;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.IndexedTurns;
import rekal.index.passage.Piece;
import rekal.index.passage.PieceRole;
import rekal.search.query.ParsedQuery;
import rekal.search.quote.Candidate;
import rekal.search.quote.Feature;
import rekal.search.quote.Neighbours;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Threshold;
import rekal.search.rank.KeywordScores;
import rekal.search.rank.Ranking;
import rekal.search.rank.Scope;
import rekal.search.statement.Label;
import rekal.search.statement.Prose;
import rekal.search.statement.Splitter;
import rekal.search.statement.TextTerms;
import rekal.search.statement.TurnRef;

/** Finds statements of other sessions that name some code, and give its purpose or find fault with it. */
final class RelatedReasons {
    private static final int SESSIONS = 6;
    private static final Pattern LITERAL = Pattern.compile("\"([^\"\\\\%]{4,60})\"|'([^'\\\\%]{4,60})'");
    /** A name is rare if at most one in so many passages has it. */
    private static final int RARE = 150;

    private static final int ALWAYS_RARE = 10;

    private final IndexSnapshot snapshot;
    private final Splitter splitter;
    private final CodeTerms code;
    private final Instant written;
    private final Set<String> names = new HashSet<>();
    private final Set<Integer> naming = new HashSet<>();
    private final List<String> literals = new ArrayList<>();
    private final List<Candidate<Credit>> discussed = new ArrayList<>();
    private final List<Candidate<Credit>> later = new ArrayList<>();

    private RelatedReasons(IndexSnapshot snapshot, Splitter splitter, CodeTerms code, Instant written) {
        this.snapshot = snapshot;
        this.splitter = splitter;
        this.code = code;
        this.written = written;
    }

    /** Reads the sessions that did not write the code; with {@code onlyLater}, only what they said after it got its present form. */
    static RelatedReasons of(
            IndexSnapshot snapshot, Splitter splitter, CodeTerms code, WhyEvidence evidence, boolean onlyLater)
            throws IOException {
        Instant written = evidence.commits().isEmpty()
                ? Instant.now()
                : evidence.commits().getFirst().commit().time();
        Set<Integer> writers =
                evidence.writers().stream().map(CodeWriter::family).collect(Collectors.toSet());
        CodeContext context = evidence.context();
        RelatedReasons reasons = new RelatedReasons(snapshot, splitter, code, written);
        reasons.findNames(context);
        if (!reasons.names.isEmpty() || !reasons.literals.isEmpty()) {
            Scope scope = new Scope(
                    snapshot,
                    List.of(),
                    null,
                    List.of(PieceRole.HUMAN, PieceRole.ASSISTANT, PieceRole.PLAN, PieceRole.SUMMARY),
                    onlyLater ? written.toEpochMilli() : Long.MIN_VALUE,
                    Long.MAX_VALUE);
            ParsedQuery query = ParsedQuery.ofTerms(
                    CodeContext.termsOf(context.code() + "\n" + context.declaration() + "\n" + context.comment()));
            for (Ranking.Ranked session : Ranking.of(
                            List.of(new Ranking.Inputs(scope, query, new KeywordScores(scope, query), null, null)),
                            SESSIONS)
                    .getFirst()
                    .sessions()) {
                for (Ranking.Scored passage :
                        writers.contains(session.session()) ? List.<Ranking.Scored>of() : session.passages()) {
                    reasons.read(passage.document());
                }
            }
        }
        return reasons;
    }

    /** Those that give a purpose. */
    List<Candidate<Credit>> discussed() {
        return ifConvincing(discussed);
    }

    /** Those that object to the code after it was written. */
    List<Candidate<Credit>> later() {
        return ifConvincing(later);
    }

    private static List<Candidate<Credit>> ifConvincing(List<Candidate<Credit>> found) {
        if (Candidate.bestScore(found) < Ranker.MENTION.threshold(Threshold.CONVINCING)) {
            return List.of();
        }
        return found.stream()
                .filter(each -> each.score() >= Ranker.MENTION.threshold(Threshold.LEAST_SCORE))
                .toList();
    }

    private void findNames(CodeContext context) throws IOException {
        int most = Math.max(ALWAYS_RARE, snapshot.passages().cardinality() / RARE);
        String source = context.code() + " " + context.declaration();
        for (CodeAnalyzer.Word word : CodeAnalyzer.INSTANCE.words(source)) {
            // Talk that names a method which the line calls, such as a library's, is about that method and not this
            // line.
            int count = word.joined() && !isQualifiedCall(source, word) ? snapshot.frequency(word.term()) : 0;
            if (count > 0 && count <= most && names.add(word.term())) {
                naming.addAll(snapshot.somePassagesWith(word.term(), most));
            }
        }
        for (MatchResult literal : LITERAL.matcher(context.code()).results().toList()) {
            String text = requireNonNullElse(literal.group(1), literal.group(2));
            int count = Integer.MAX_VALUE;
            for (String term : TextTerms.of(text)) {
                count = Math.min(count, snapshot.frequency(term));
            }
            // A single word counts only in its quotes.
            if (count > 0 && count <= most) {
                literals.add(text.matches("\\p{L}+") ? literal.group() : text);
            }
        }
    }

    private static boolean isQualifiedCall(String code, CodeAnalyzer.Word word) {
        return code.startsWith(".", word.start() - 1) && code.startsWith("(", word.end());
    }

    private boolean names(String text, Set<String> terms) {
        return !Collections.disjoint(terms, names) || literals.stream().anyMatch(text::contains);
    }

    private void read(int passage) throws IOException {
        if (literals.isEmpty() && !naming.contains(passage)) {
            return;
        }
        IndexSnapshot.Leaf leaf = snapshot.leafOf(passage);
        int number = leaf.segment().session(passage - leaf.base());
        for (Piece piece : snapshot.pieces(passage)) {
            Set<String> terms =
                    naming.contains(passage) || names(piece.text(), Set.of()) ? TextTerms.of(piece.text()) : Set.of();
            if (names(piece.text(), terms)
                    && isAboutTheLine(terms)
                    && !new IndexedTurns(snapshot).isRewound(number, piece.turn())) {
                read(piece, snapshot.session(number));
            }
        }
    }

    private void read(Piece piece, StoredSession session) {
        boolean afterwards = piece.time() != null && piece.time().isAfter(written) && piece.role() != PieceRole.SUMMARY;
        TurnRef turn = new TurnRef(session.id(), piece.turn(), piece.role().turnRole(), piece.time());
        for (Quote quote : Neighbours.quotes(splitter.split(turn, piece.text()), Neighbours.Reach.FULL)) {
            if (!isAboutTheLine(quote.terms()) || !Prose.isMostlyWords(quote.text())) {
                continue;
            }
            if (afterwards && names(quote.text(), quote.terms()) && quote.is(Label.OBJECTION)) {
                later.add(ranked(quote, session, Reason.Kind.LATER));
            } else if (quote.givesAReason()) {
                discussed.add(ranked(quote, session, Reason.Kind.DISCUSSED));
            }
        }
    }

    private boolean isAboutTheLine(Set<String> terms) {
        return code.part(Feature.CODE).match(terms) >= Ranker.MENTION.threshold(Threshold.ABOUT_THE_LINE);
    }

    private Candidate<Credit> ranked(Quote quote, StoredSession session, Reason.Kind kind) {
        return Ranker.MENTION.rank(quote, code.matchOf(quote), new Credit(kind, session.author(), null, false, false));
    }
}
