package rekal.search.digest;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import rekal.capture.ledger.StoredNote;
import rekal.search.quote.Candidate;
import rekal.search.quote.Feature;
import rekal.search.quote.FeatureVector;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Selector;
import rekal.search.quote.Threshold;
import rekal.search.statement.TextTerms;

/**
 * Chooses a page's notes. A writer weighs each note within one call, so a page of many calls weighs them again: by how much of
 * the work their call was, and by how much the other calls say of the same matter.
 */
final class NoteSelection {
    /** A page has so many lines for the square root of the number of its notes that weigh more than the least. */
    private static final double LINES_OF_A_PAGE = 2.5;

    /** The same for one of several pieces of work. */
    private static final double LINES_OF_A_PIECE = 1;

    private static final int MOST_LINES = 18;
    private static final int GOALS_OF_A_BRANCH = 2;

    /** The notes of one piece of work, or of a whole page that is not divided into pieces. */
    private final class Share {
        final Selector<Said>.Queue queue;
        int lines;
        int goals;

        Share(List<Candidate<Said>> offers, int lines, int goals) {
            queue = selector.queue(offers);
            this.lines = lines;
            this.goals = goals;
        }

        boolean takeNext() {
            while (lines > 0) {
                Optional<Candidate<Said>> next = queue.poll(offer -> goals > 0 || !isGoal(offer));
                if (next.isEmpty()) {
                    return false;
                }
                if (verdicts.on(next.get()).filter(selector::take).isPresent()) {
                    lines--;
                    goals -= isGoal(next.get()) ? 1 : 0;
                    return true;
                }
            }
            return false;
        }
    }

    private final Digester digester;
    private final Verdicts verdicts;
    private final Page page;
    private final Selector<Said> selector;
    private final List<List<Candidate<Said>>> pieces;

    NoteSelection(Digester digester, Verdicts verdicts, Page page) {
        this.digester = digester;
        this.verdicts = verdicts;
        this.page = page;
        selector = new Selector<>(Ranker.NOTES, note -> page.reserve(note.detail().point()));
        pieces = digester.ranges().stream()
                .flatMap(range -> range.notes().stream().map(point -> Said.ofNote(range, point, digester.splitter())))
                .collect(Collectors.groupingBy(
                        note -> page.isByPiece() ? page.pieceOf(note.detail().point()) : "",
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .map(this::ranked)
                .toList();
    }

    private List<Candidate<Said>> ranked(List<Candidate<Said>> notes) {
        Map<UUID, Integer> weights = new HashMap<>();
        notes.forEach(note -> weights.merge(stored(note).call(), stored(note).weight(), Integer::sum));
        double heaviest = Collections.max(weights.values());
        CosineSimilarity similarity =
                new CosineSimilarity(notes.stream().map(Candidate::quote).toList());
        Set<String> subject = TextTerms.of(digester.subject());
        List<Candidate<Said>> ranked = new ArrayList<>();
        for (Candidate<Said> note : notes) {
            UUID call = stored(note).call();
            Map<UUID, Double> echoes = new HashMap<>();
            similarity.sharingARareTerm(note.quote(), (other, cosine) -> {
                if (cosine >= Ranker.NOTES.threshold(Threshold.ECHOES)) {
                    echoes.merge(stored(notes.get(other)).call(), cosine, Math::max);
                }
            });
            echoes.remove(call);
            double echo = echoes.values().stream().mapToDouble(Double::doubleValue).sum();
            double shared = TextTerms.shared(note.quote().terms(), subject);
            FeatureVector features = FeatureVector.NONE
                    .with(Feature.WRITERS_WEIGHT, stored(note).weight())
                    .with(Feature.SIZE_OF_CALL, requireNonNull(weights.get(call)) / heaviest)
                    .with(Feature.ECHO, Math.log1p(echo))
                    .with(Feature.COMMIT_SUBJECT, shared / (subject.size() + 1))
                    .with(Feature.OPEN_END, note.detail().kind() == Point.Kind.OPEN)
                    .with(Feature.GOAL_IN_HEADING, isGoal(note) && page.tellsTheGoalOf(note.detail().point()));
            ranked.add(Ranker.NOTES.rerank(note, features));
        }
        return ranked;
    }

    /** Those that a reader needs. Of a file or a topic, a note of any weight may be one. */
    void takeTheMainOnes() {
        DigestRequest request = digester.request();
        if (request.filters().file() != null) {
            takeTheRest();
            return;
        }
        List<Share> shares = new ArrayList<>();
        for (List<Candidate<Said>> notes : pieces) {
            List<Candidate<Said>> main = mainOf(notes);
            page.markOnce(() -> verdicts.onAll(main));
            double factor = pieces.size() == 1 ? LINES_OF_A_PAGE : LINES_OF_A_PIECE;
            int lines = (int) Math.ceil(factor * Math.sqrt(main.size()));
            shares.add(new Share(main, Math.min(lines, MOST_LINES), goalsAmong(main)));
        }
        fill(shares);
    }

    /** Where none is heavy, the light ones are all that there is to tell. */
    private List<Candidate<Said>> mainOf(List<Candidate<Said>> notes) {
        List<Candidate<Said>> main = notes.stream()
                .filter(note -> note.score() >= Ranker.NOTES.threshold(Threshold.LEAST_SCORE))
                .toList();
        return digester.request().about() != null || (main.isEmpty() && pieces.size() == 1) ? notes : main;
    }

    /** Each call has a goal, also one that only answers a review. A branch has few, while a session may go from task to task. */
    private int goalsAmong(List<Candidate<Said>> notes) {
        Map<UUID, Long> byCall = notes.stream()
                .filter(NoteSelection::isGoal)
                .collect(Collectors.groupingBy(note -> stored(note).call(), Collectors.counting()));
        long all = byCall.values().stream().mapToLong(Long::longValue).sum();
        int most = (int) (byCall.size() == 1 ? all : Math.ceil(Math.sqrt((double) all)));
        return digester.outline().listed().isEmpty() ? most : Math.min(most, GOALS_OF_A_BRANCH);
    }

    /** As many more as the page has room for. */
    void takeTheRest() {
        fill(pieces.stream()
                .map(notes -> new Share(notes, notes.size(), notes.size()))
                .toList());
    }

    /** Each piece gets a line before any gets its next. */
    private static void fill(List<Share> shares) {
        List<Share> waiting = new ArrayList<>(shares);
        while (!waiting.isEmpty()) {
            waiting.removeIf(share -> !share.takeNext());
        }
    }

    /** Whether a quote says what a note does, be that on the page or not. */
    boolean says(Quote quote) {
        double most = Ranker.NOTES.threshold(Threshold.REPEATS) * quote.terms().size();
        return pieces.stream()
                .flatMap(List::stream)
                .anyMatch(note -> TextTerms.shared(quote.terms(), note.quote().terms()) > most);
    }

    /** In the order in which they were said. */
    List<Point> chosen() {
        return selector.chosen().stream()
                .sorted(Said.IN_TIME)
                .map(note -> note.detail().point())
                .toList();
    }

    private static boolean isGoal(Candidate<Said> note) {
        return note.detail().kind() == Point.Kind.GOAL;
    }

    private static StoredNote stored(Candidate<Said> note) {
        return requireNonNull(note.detail().point().note());
    }
}
