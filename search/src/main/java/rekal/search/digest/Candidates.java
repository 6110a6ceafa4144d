package rekal.search.digest;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.reader.OwnOutput;
import rekal.capture.session.Role;
import rekal.search.reason.Scorer;
import rekal.search.reason.Statements;
import rekal.search.reason.Wording;

/** Finds the sentences of a conversation that can stand alone, and what each would add to a digest. */
final class Candidates {
    private static final int LONGEST = 400;
    private static final int LONGEST_REQUEST = 320;
    private static final int FEWEST_WORDS = 3;

    /** A longer prompt is mostly pasted, and an answer of this length has something to explain. */
    private static final double TYPED_LENGTH = 600;

    private static final int CLOSING_TURNS = 3;
    private static final double TOPICS_OF_A_CENTRAL_SENTENCE = 5;

    private final List<StoredTurn> turns;
    private final RecurringTerms terms;
    private final int closingFrom;
    private final Map<Integer, List<String>> sentencesByTurn = new HashMap<>();
    private final Scorer scorer = Scorer.forDigest();

    Candidates(List<StoredTurn> turns, RecurringTerms terms) {
        this.turns = turns;
        this.terms = terms;
        closingFrom = turns.isEmpty()
                ? 0
                : turns.get(Math.max(0, turns.size() - Math.max(CLOSING_TURNS, turns.size() / 10)))
                        .index();
    }

    /** The opening of the first turn that asks for something, or of the plan that was handed over. */
    List<DigestLine> request() {
        return turns.stream()
                .filter(turn -> !turn.abandoned()
                        && (turn.role() == Role.PLAN
                                || (turn.role() == Role.HUMAN && Wording.isRequest(turn.content()))))
                .map(this::opening)
                .filter(lines -> !lines.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    private List<DigestLine> opening(StoredTurn turn) {
        List<String> sentences = sentences(turn);
        List<DigestLine> lines = new ArrayList<>();
        int length = 0;
        for (int number = 0; number < sentences.size() && length < LONGEST_REQUEST / 2; number++) {
            String text = sentences.get(number);
            // A heading such as "Context:" has too few words.
            if (Wording.isProse(text, lines.isEmpty() && !text.endsWith(":") ? 1 : FEWEST_WORDS)) {
                length += text.length();
                lines.add(new DigestLine(
                        turn, number, text, Section.REQUEST, 0, 1, terms.keyNames(text), terms.keyTopics(text)));
            }
        }
        return length > LONGEST_REQUEST && lines.size() > 1 ? lines.subList(0, lines.size() - 1) : lines;
    }

    List<DigestLine> all() {
        List<DigestLine> lines = new ArrayList<>();
        for (StoredTurn turn : turns) {
            List<String> sentences = quotable(turn);
            for (int number = 0; number < sentences.size(); number++) {
                String text = sentences.get(number);
                if (Wording.isProse(text, FEWEST_WORDS) && text.length() <= LONGEST) {
                    lines.add(weigh(turn, number, text));
                }
            }
        }
        return lines;
    }

    /** Of what was taken back, only the wish is told. */
    private List<String> quotable(StoredTurn turn) {
        if (!turn.abandoned()) {
            return sentences(turn);
        }
        return turn.role() == Role.HUMAN ? sentences(turn).stream().limit(1).toList() : List.of();
    }

    private List<String> sentences(StoredTurn turn) {
        return sentencesByTurn.computeIfAbsent(
                turn.index(),
                _ -> Statements.sentencesOf(OwnOutput.without(turn.content())).stream()
                        .map(Wording::plain)
                        .toList());
    }

    private DigestLine weigh(StoredTurn turn, int number, String text) {
        Section section = sectionOf(turn, text);
        Set<String> topics = terms.keyTopics(text);
        boolean typed = isTyped(turn);
        boolean narrates = turn.role() != Role.HUMAN && Wording.announces(text) && !Wording.decides(text);
        double telling = 0.2
                + scorer.wording(text, "")
                + (section == Section.STORY ? 0 : 2)
                + (typed && number == 0 && Wording.isRequest(text) ? 1.2 : 0);
        double merit = (narrates ? 0 : telling)
                * Math.min(1, (1 + topics.size()) / TOPICS_OF_A_CENTRAL_SENTENCE)
                * (typed ? 1 : Math.sqrt(Math.min(1, turn.content().length() / TYPED_LENGTH)));
        double form = wholeness(turn, text)
                * (number > 0 && Wording.leans(text) ? 0.5 : 1)
                * (narrates ? 0.25 : 1)
                * (turn.role() == Role.SUMMARY ? 0.6 : 1);
        return new DigestLine(turn, number, text, section, merit, form, terms.keyNames(text), topics);
    }

    private static boolean isTyped(StoredTurn turn) {
        return turn.role() == Role.HUMAN && turn.content().length() < TYPED_LENGTH;
    }

    private Section sectionOf(StoredTurn turn, String text) {
        if (turn.abandoned() || (isTyped(turn) ? Wording.refuses(text) : Wording.rejects(text))) {
            return Section.REJECTED;
        }
        return turn.index() >= closingFrom && turn.role() != Role.HUMAN && Wording.leavesOpen(text)
                ? Section.OPEN
                : Section.STORY;
    }

    /** People type without full stops. Elsewhere a text that lacks one is a fragment, or pasted. */
    private static double wholeness(StoredTurn turn, String text) {
        if (text.endsWith(":")) {
            return 0.15;
        }
        if (isTyped(turn) || text.matches(".*[.!?。？！][\")]?")) {
            return 1;
        }
        return turn.role() == Role.HUMAN ? 0.2 : 0.55;
    }
}
