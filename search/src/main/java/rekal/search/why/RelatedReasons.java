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
import rekal.capture.ledger.StoredSession;
import rekal.index.lucene.CodeAnalyzer;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.IndexedTurns;
import rekal.index.passage.Piece;
import rekal.index.passage.PieceRole;
import rekal.search.query.ParsedQuery;
import rekal.search.rank.KeywordScores;
import rekal.search.rank.Ranking;
import rekal.search.rank.Scope;
import rekal.search.reason.Extract;
import rekal.search.reason.Extracts;
import rekal.search.reason.Scorer;
import rekal.search.reason.Topic;
import rekal.search.reason.Wording;

/** Finds statements of other sessions that name some code, and give its purpose or find fault with it. */
final class RelatedReasons {
    private static final int SESSIONS = 6;
    /** A statement must have this much of the line's own words, or it may be about the line next to it. */
    private static final double OF_THE_LINE = 0.55;
    /** Unless one statement is worth this much, none is given. */
    private static final double CONVINCING = 4.7;

    private static final double WORTH_ADDING = 3.8;
    private static final double SUMMARY_COST = 0.5;

    private static final Pattern LITERAL = Pattern.compile("\"([^\"\\\\%]{4,60})\"|'([^'\\\\%]{4,60})'");
    /** A name is rare if at most one in so many passages has it. */
    private static final int RARE = 150;

    private static final int ALWAYS_RARE = 10;

    private final IndexSnapshot snapshot;
    private final CodeTopics topics;
    private final Instant written;
    private final Set<String> names = new HashSet<>();
    private final Set<Integer> naming = new HashSet<>();
    private final List<String> literals = new ArrayList<>();
    private final Scorer scorer;
    private final List<Weighed> discussed = new ArrayList<>();
    private final List<Weighed> later = new ArrayList<>();

    private RelatedReasons(IndexSnapshot snapshot, CodeTopics topics, Instant written) {
        this.snapshot = snapshot;
        this.topics = topics;
        this.written = written;
        scorer = topics.scorerOfMessages();
    }

    /** {@code written} is when the code got its present form. The families of {@code writers} are left out. */
    static RelatedReasons of(
            IndexSnapshot snapshot,
            CodeContext context,
            CodeTopics topics,
            Set<Integer> writers,
            Instant written,
            boolean onlyLater)
            throws IOException {
        RelatedReasons reasons = new RelatedReasons(snapshot, topics, written);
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
    List<Weighed> discussed() {
        return ifConvincing(discussed);
    }

    /** Those that object to the code after it was written. */
    List<Weighed> later() {
        return ifConvincing(later);
    }

    private static List<Weighed> ifConvincing(List<Weighed> found) {
        return found.stream().anyMatch(each -> each.worth() >= CONVINCING)
                ? found.stream().filter(each -> each.worth() >= WORTH_ADDING).toList()
                : List.of();
    }

    private void findNames(CodeContext context) throws IOException {
        int most = Math.max(ALWAYS_RARE, snapshot.passages().cardinality() / RARE);
        String code = context.code() + " " + context.declaration();
        for (CodeAnalyzer.Word word : CodeAnalyzer.INSTANCE.words(code)) {
            // Talk of a function that the line calls on something else, such as a library, is about that function.
            int count = word.joined() && !isQualifiedCall(code, word) ? snapshot.frequency(word.term()) : 0;
            if (count > 0 && count <= most && names.add(word.term())) {
                naming.addAll(snapshot.somePassagesWith(word.term(), most));
            }
        }
        for (MatchResult literal : LITERAL.matcher(context.code()).results().toList()) {
            String text = requireNonNullElse(literal.group(1), literal.group(2));
            int count = Integer.MAX_VALUE;
            for (String term : Topic.termsOf(text)) {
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
                    naming.contains(passage) || names(piece.text(), Set.of()) ? Topic.termsOf(piece.text()) : Set.of();
            if (names(piece.text(), terms)
                    && topics.code().coverage(terms) >= OF_THE_LINE
                    && !new IndexedTurns(snapshot).isRewound(number, piece.turn())) {
                read(piece, snapshot.session(number));
            }
        }
    }

    private void read(Piece piece, StoredSession session) {
        boolean afterwards = piece.time() != null && piece.time().isAfter(written) && piece.role() != PieceRole.SUMMARY;
        for (Extract extract : Extracts.of(piece.text(), Weighed.LENGTH)) {
            if (topics.code().coverage(extract.terms()) < OF_THE_LINE || !Wording.readsAsProse(extract.text())) {
                continue;
            }
            if (afterwards && names(extract.text(), extract.terms()) && Wording.objects(extract.text())) {
                later.add(weighed(extract, piece, session, Reason.Kind.LATER));
            } else if (Wording.givesPurpose(extract.text())) {
                discussed.add(weighed(extract, piece, session, Reason.Kind.DISCUSSED));
            }
        }
    }

    private Weighed weighed(Extract extract, Piece piece, StoredSession session, Reason.Kind kind) {
        double worth = scorer.weigh(extract) - (piece.role() == PieceRole.SUMMARY ? SUMMARY_COST : 0);
        return new Weighed(
                extract,
                session.id() + piece.turn() + "/" + piece.part(),
                worth,
                new Reason(
                        extract.text(),
                        kind,
                        piece.role().turnRole(),
                        session.author(),
                        new Explanation.Place(session.id(), piece.turn(), piece.time()),
                        piece.time(),
                        null,
                        false,
                        List.of()));
    }
}
