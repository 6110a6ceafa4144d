package rekal.search.digest;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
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
import rekal.search.standing.Claim;
import rekal.search.statement.TextTerms;

/**
 * Chooses a page's notes. A writer weighs each note within one call, so a page of many calls weighs them again: by how much of
 * the work their call was, and by how much the other calls say of the same matter.
 */
final class NoteSelection {
    private static final int MOST_LINES = 15;
    private static final int FEWEST_LINES_OF_A_SESSION = 4;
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
        selector =
                new Selector<>(Ranker.NOTES, note -> page.reserve(note.detail().point()));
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
        Map<UUID, FeatureVector> calls = callsOf(notes);
        UUID mainCall = Collections.max(
                        calls.entrySet(), Comparator.comparingDouble(call -> Ranker.NOTES.score(call.getValue())))
                .getKey();
        CosineSimilarity similarity =
                new CosineSimilarity(notes.stream().map(Candidate::quote).toList());
        Set<String> subject = TextTerms.of(digester.subject());
        List<Candidate<Said>> ranked = new ArrayList<>();
        for (Candidate<Said> note : notes) {
            Point point = note.detail().point();
            UUID call = stored(note).call();
            double shared = TextTerms.shared(note.quote().terms(), subject);
            FeatureVector features = requireNonNull(calls.get(call))
                    .with(Feature.WRITERS_WEIGHT, stored(note).weight())
                    .with(Feature.SIDE_GOAL, isGoal(note) && !call.equals(mainCall))
                    .with(Feature.GOAL_IN_HEADING, isGoal(note) && page.tellsTheGoalOf(point))
                    .with(Feature.ECHO, isGoal(note) ? 0 : echo(note, notes, similarity))
                    .with(Feature.COMMIT_SUBJECT, shared / (subject.size() + 1))
                    .with(Feature.REFUSAL, point.kind().claim() == Claim.REJECTION)
                    .with(Feature.OPEN_END, point.kind() == Point.Kind.OPEN);
            ranked.add(Ranker.NOTES.rerank(note, features));
        }
        return ranked;
    }

    /** How much of the work each call was, and how early. */
    private static Map<UUID, FeatureVector> callsOf(List<Candidate<Said>> notes) {
        Map<UUID, Integer> weights = new LinkedHashMap<>();
        Map<UUID, Integer> lines = new HashMap<>();
        notes.stream().sorted(Said.IN_TIME).map(NoteSelection::stored).forEach(note -> {
            weights.merge(note.call(), note.weight(), Integer::sum);
            note.lines().forEach(anchor -> lines.merge(note.call(), anchor.hashes().length, Integer::sum));
        });
        double heaviest = Collections.max(weights.values());
        double longest = lines.values().stream().reduce(1, Math::max);
        Map<UUID, FeatureVector> calls = new LinkedHashMap<>();
        weights.forEach((call, weight) -> calls.put(
                call,
                FeatureVector.NONE
                        .with(Feature.NOTES_OF_CALL, weight / heaviest)
                        .with(Feature.LINES_OF_CALL, Math.sqrt(lines.getOrDefault(call, 0) / longest))
                        .with(Feature.OPENING, 1 / Math.sqrt(calls.size() + 1))));
        return calls;
    }

    private static double echo(Candidate<Said> note, List<Candidate<Said>> notes, CosineSimilarity similarity) {
        Map<UUID, Double> byCall = new HashMap<>();
        similarity.sharingARareTerm(note.quote(), (other, cosine) -> {
            if (cosine >= Ranker.NOTES.threshold(Threshold.ECHOES)) {
                byCall.merge(stored(notes.get(other)).call(), cosine, Math::max);
            }
        });
        byCall.remove(stored(note).call());
        return Math.log1p(
                byCall.values().stream().mapToDouble(Double::doubleValue).sum());
    }

    /** Those that a reader needs. Of a file or a topic, a note of any weight may be one. */
    void takeTheMainOnes() {
        DigestRequest request = digester.request();
        if (request.filters().file() != null) {
            takeTheRest();
            return;
        }
        if (isOfOneSession()) {
            takeThoseOfASession(pieces.getFirst());
            return;
        }
        List<Share> shares = new ArrayList<>();
        for (List<Candidate<Said>> notes : pieces) {
            List<Candidate<Said>> main = mainOf(notes);
            page.markOnce(() -> verdicts.onAll(main));
            double factor =
                    Ranker.NOTES.threshold(pieces.size() == 1 ? Threshold.LINES_OF_A_PAGE : Threshold.LINES_OF_A_PIECE);
            int lines = (int) Math.ceil(factor * Math.sqrt(main.size()));
            shares.add(new Share(main, Math.min(lines, MOST_LINES), goalsAmong(main)));
        }
        fill(shares);
    }

    private boolean isOfOneSession() {
        return digester.ranges().size() == 1
                && digester.outline().listed().isEmpty()
                && digester.request().about() == null;
    }

    /** A session may go from task to task, so a small task's notes are no less needed than a large one's. */
    private void takeThoseOfASession(List<Candidate<Said>> notes) {
        List<Candidate<Said>> main =
                notes.stream().filter(note -> stored(note).weight() > 1).toList();
        page.markOnce(() -> verdicts.onAll(main));
        fill(List.of(new Share(main, MOST_LINES, MOST_LINES)));
        int lacking = FEWEST_LINES_OF_A_SESSION - selector.chosen().size();
        fill(List.of(new Share(notes, lacking, lacking)));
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

    /** The goals come first, the best of them at the top. The others are in the order in which they were said. */
    List<Point> chosen() {
        Comparator<Candidate<Said>> byGoal = Comparator.comparingDouble(note -> isGoal(note) ? -note.score() : 0);
        return selector.chosen().stream()
                .sorted(byGoal.thenComparing(Said.IN_TIME))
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
