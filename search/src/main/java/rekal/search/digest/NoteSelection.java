package rekal.search.digest;

import static rekal.search.digest.NoteRanking.isGoal;
import static rekal.search.digest.NoteRanking.stored;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import rekal.search.quote.Candidate;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Selector;
import rekal.search.quote.Threshold;
import rekal.search.statement.TextTerms;

/** Chooses a page's notes. */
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
                .map(notes -> NoteRanking.of(notes, digester.subject(), page::tellsTheGoalOf))
                .toList();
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
                .filter(NoteRanking::isGoal)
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
}
