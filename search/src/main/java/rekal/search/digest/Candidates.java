package rekal.search.digest;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.reader.OwnOutput;
import rekal.capture.session.Role;
import rekal.search.reason.Remark;
import rekal.search.reason.Remarks;
import rekal.search.reason.Scorer;
import rekal.search.reason.Shortener;
import rekal.search.reason.Stance;
import rekal.search.reason.Statements;
import rekal.search.reason.Topic;
import rekal.search.reason.Wording;

/** Finds the remarks of one stretch that are worth quoting, and tells what each is. The weights are log odds of being a main point. */
final class Candidates {
    /** A longer prompt is mostly pasted. */
    static final int TYPED_LENGTH = 600;

    private static final int SHORTEST = 25;
    private static final int LONGEST_REQUEST = 240;

    /** A refusal with fewer terms does not name what it refuses. */
    private static final int TERMS_OF_A_WHOLE_REFUSAL = 4;

    private static final double TYPED = 0.3;
    private static final double PLAN = 0.8;
    private static final int PLAN_OPENING = 8;
    private static final double PLAN_STEP = 0.35;
    private static final double IN_PASSING = -0.6;
    private static final double CHORE = -0.3;
    private static final double CLOSING = 0.45;
    private static final double EARLY = 0.35;
    private static final double ITEM = -0.25;
    private static final double LIST = -0.3;
    private static final double QUESTION = -0.4;
    private static final double GOAL = 0.5;
    private static final double REFUSAL = 1.3;
    private static final double DECLINED_OFFER = 0.3;
    private static final double OPEN = 0.9;

    private static final Pattern FILE = Pattern.compile("\\w\\.[a-z]{1,4}(?![\\w(])");
    private static final Pattern PLAN_WORD = Pattern.compile("(?i)^(?:implementation )?plan ?[:–—-] ");

    private final TurnRange stretch;
    private final List<StoredTurn> turns;
    private final Scorer scorer = Scorer.forDigest();
    private final List<Candidate> found = new ArrayList<>();

    /** Whether the last prompt asked for upkeep. */
    private boolean onAChore;

    private Candidates(TurnRange stretch) {
        this.stretch = stretch;
        turns = stretch.turns();
    }

    static List<Candidate> of(TurnRange stretch) {
        Candidates finder = new Candidates(stretch);
        IntStream.range(0, stretch.turns().size()).forEach(finder::read);
        return finder.found;
    }

    /** The opening of the first turn that asks for something. It has merit only if it asks for some work other than upkeep. */
    static Optional<Candidate> request(TurnRange stretch) {
        return stretch.turns().stream()
                .filter(turn -> !turn.abandoned() && turn.role() == Role.HUMAN && Wording.isRequest(turn.content()))
                .findFirst()
                .map(turn -> {
                    String text = Shortener.of(OwnOutput.without(turn.content()), LONGEST_REQUEST);
                    int last = Math.max(0, Statements.sentencesOf(text).size() - 1);
                    Set<String> terms = Topic.termsOf(text);
                    return new Candidate(
                            stretch,
                            turn,
                            new Remark(text, Remark.Form.PARAGRAPH, "", "", 0, last),
                            Point.Kind.GOAL,
                            text,
                            terms,
                            Stance.wishes(text) && !Stance.isAboutChores(text) && Wording.readsAsProse(text) ? 1 : 0,
                            stretch.focus().on(turn, text, terms),
                            null);
                })
                .filter(request -> !request.text().isBlank());
    }

    static boolean isTyped(StoredTurn turn) {
        return turn.role() == Role.HUMAN && turn.content().length() < TYPED_LENGTH;
    }

    private void read(int at) {
        StoredTurn turn = turns.get(at);
        onAChore = turn.role() == Role.HUMAN ? isTyped(turn) && Stance.isAboutChores(turn.content()) : onAChore;
        // A summary retells turns that are here already, or that were not asked for. Of what was taken back, only the
        // wish is told.
        if ((turn.role() == Role.SUMMARY && turn.index() > 0)
                || (turn.abandoned() && turn.role() != Role.HUMAN)
                || (turn.role() == Role.ASSISTANT && !Wording.explains(turn.content()))
                || (turn.role() == Role.HUMAN
                        && !Wording.isRequest(turn.content())
                        && !Stance.refuses(turn.content()))) {
            return;
        }
        List<Remark> remarks = Remarks.of(OwnOutput.without(turn.content()));
        for (int place = 0; place < (turn.abandoned() ? Math.min(1, remarks.size()) : remarks.size()); place++) {
            weigh(at, remarks.get(place), place);
        }
    }

    private void weigh(int at, Remark remark, int place) {
        StoredTurn turn = turns.get(at);
        String text = turn.role() == Role.ASSISTANT
                ? Stance.withoutAssent(remark.text())
                : remark.form() == Remark.Form.TITLE
                        ? PLAN_WORD.matcher(remark.text()).replaceFirst("")
                        : remark.text();
        boolean refusal = isTyped(turn) && (turn.abandoned() || Stance.refuses(text));
        if (!refusal && !standsAlone(turn, remark, text)) {
            return;
        }
        Set<String> terms = Topic.termsOf(text);
        String answering = refusal
                        && !turn.abandoned()
                        && (terms.size() < TERMS_OF_A_WHOLE_REFUSAL
                                || !Wording.choices(text).isEmpty())
                ? Antecedent.of(turns, at, text).orElse(null)
                : null;
        if (answering != null) {
            terms.addAll(Topic.termsOf(answering));
        }
        double focus = stretch.focus().on(turn, text, terms);
        if (focus > 0 && !terms.isEmpty()) {
            Point.Kind kind = refusal ? Point.Kind.REJECTED : kindOf(at, remark, text, place);
            double merit = scorer.wording(answering == null ? text : text + " " + answering, remark.heading())
                    + EARLY / Math.sqrt(place + 1)
                    + (remark.form() == Remark.Form.ITEM ? ITEM : remark.form() == Remark.Form.LIST ? LIST : 0)
                    + (kind != Point.Kind.GOAL
                                    && isTyped(turn)
                                    && turn.content().contains("?")
                            ? QUESTION
                            : 0)
                    + voice(at, remark, text, place)
                    + (refusal
                            ? (answering != null && answering.contains("?") ? DECLINED_OFFER : REFUSAL)
                            : kind == Point.Kind.GOAL ? GOAL : kind == Point.Kind.OPEN ? OPEN : 0);
            found.add(new Candidate(stretch, turn, remark, kind, text, terms, merit, focus, answering));
        }
    }

    private double voice(int at, Remark remark, String text, int place) {
        StoredTurn turn = turns.get(at);
        if (turn.role() == Role.PLAN) {
            return place < PLAN_OPENING || Wording.headsAReason(remark.heading()) ? PLAN : PLAN_STEP;
        }
        if (turn.role() != Role.ASSISTANT) {
            return isTyped(turn) ? TYPED : 0;
        }
        return (onAChore ? CHORE : 0)
                + (closes(at)
                        ? CLOSING
                        : Stance.namesACause(text)
                                        || Stance.rejects(text)
                                        || turn.content().length() > TYPED_LENGTH
                                ? 0
                                : IN_PASSING);
    }

    /** Whether it is the agent's last word before the person speaks again. */
    private boolean closes(int at) {
        return turns.get(at).role() == Role.ASSISTANT
                && (at + 1 == turns.size() || turns.get(at + 1).role() == Role.HUMAN);
    }

    private static boolean standsAlone(StoredTurn turn, Remark remark, String text) {
        if (remark.form() == Remark.Form.TITLE) {
            return turn.role() != Role.ASSISTANT;
        }
        return text.length() >= SHORTEST
                && !Wording.leans(text)
                && Wording.readsAsProse(text)
                && !Wording.looksPasted(text.replace("`", ""))
                && !Wording.reportsProgress(text)
                && !listsFiles(text)
                && (turn.role() == Role.HUMAN || !(Stance.narrates(text) || Stance.offers(text) || text.endsWith("?")));
    }

    private static boolean listsFiles(String text) {
        return Stream.of(text.split(" "))
                                .filter(word -> word.indexOf('.') > 0
                                        && FILE.matcher(word).find())
                                .mapToInt(String::length)
                                .sum()
                        * 3
                > text.length();
    }

    private Point.Kind kindOf(int at, Remark remark, String text, int place) {
        StoredTurn turn = turns.get(at);
        if (remark.form() == Remark.Form.TITLE
                || text.startsWith("Goal:")
                || (remark.heading().startsWith("Goal") && turn.role() != Role.ASSISTANT)
                || (isTyped(turn) && place < 2 && Stance.wishes(text))) {
            return Point.Kind.GOAL;
        }
        if (Stance.rejects(text)) {
            return Point.Kind.REJECTED;
        }
        if ((closes(at) || turn.role() == Role.PLAN) && Stance.leavesOpen(remark)) {
            return Point.Kind.OPEN;
        }
        return Stance.diagnoses(text, remark.heading()) ? Point.Kind.CAUSE : Point.Kind.DECISION;
    }
}
