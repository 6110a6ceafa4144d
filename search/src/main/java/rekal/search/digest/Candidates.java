package rekal.search.digest;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.reader.OwnOutput;
import rekal.capture.session.Role;
import rekal.search.prose.Sentences;
import rekal.search.prose.Speech;

/** Finds the sentences of a conversation that can stand alone, and weighs them by their English wording. */
final class Candidates {
    private static final int LONGEST = 400;
    private static final int LONGEST_REQUEST = 320;
    private static final int FEWEST_WORDS = 3;

    /** A longer prompt is mostly pasted, and an answer of this length has something to explain. */
    private static final double TYPED_LENGTH = 600;

    private static final int CLOSING_TURNS = 3;
    private static final double TOPICS_OF_A_CENTRAL_SENTENCE = 5;

    private static final Pattern BULLET = Pattern.compile("^(?:[-*+•>] |\\d+[.)] )+(?:\\[.] )?");
    private static final Pattern PLAIN_WORD =
            Pattern.compile("(?<!\\S)[(\"]?\\p{L}[\\p{Ll}'’-]*+[,.;:!?)\"]*+(?!\\S)|\\p{IsHan}|\\p{IsHiragana}");
    private static final Pattern NOT_PROSE = Pattern.compile(
            "^[^\\p{L}\\p{N}\\p{So}\"'(./_-]|^-[-\\w]|^[❯✓✗●⎿│]|[{};]$|:=|\\|\\|| \\| |^\\d{4}-\\d\\d|^(?:git|func|if|return|var|import) \\S+ ?[-(=:/]");
    private static final Pattern LEANING =
            Pattern.compile("(?i)(?:but|so|however|this|that|these|those|it|they|and|or|also|which|otherwise)\\b");
    private static final Pattern DECISION = Pattern.compile(
            "(?i)\\b(?:because|instead of|rather than|so that|root cause|the (?:real |actual )?(?:issue|problem|bug|fix|cause|reason) (?:is|was)|that['’]s why|which (?:is why|means)|decided|chose|I['’]d (?:avoid|recommend))\\b|, so ");
    private static final Pattern REJECTION = Pattern.compile(
            "(?i)\\b(?:rejected (?:because|as|the idea)|decided (?:against|not)|ruled out|not worth|overkill|over-engineer\\w*|(?:won['’]t|wouldn['’]t|would not) (?:work|help|scale)|I['’]d avoid|reverted|dead end|not (?:going to|needed))\\b");
    private static final Pattern REFUSAL = Pattern.compile(
            "(?i)^(?:(?:ok|fine|hmm|actually|wait),? )?(?:no\\b|nah\\b|nope\\b|don['’]t\\b|do not\\b|let['’]s not\\b|revert\\b|undo\\b|I don['’]t (?:want|like))");
    private static final Pattern OPEN = Pattern.compile(
            "(?i)\\b(?:todo|follow[- ]up|next steps?|not yet|still (?:needs?|fails?|failing|open|missing)|remains? to|remaining|left to do|for later|revisit|out of scope|separate (?:PR|issue|ticket)|haven['’]t|untested|want me to|would you like)\\b");

    private final List<StoredTurn> turns;
    private final Terms terms;
    private final int closingFrom;

    Candidates(List<StoredTurn> turns, Terms terms) {
        this.turns = turns;
        this.terms = terms;
        closingFrom = turns.isEmpty()
                ? 0
                : turns.get(Math.max(0, turns.size() - Math.max(CLOSING_TURNS, turns.size() / 10)))
                        .index();
    }

    /** The opening of the first turn that asks for something, or of the plan that was handed over. */
    List<Line> request() {
        return turns.stream()
                .filter(turn -> !turn.abandoned()
                        && (turn.role() == Role.PLAN
                                || (turn.role() == Role.HUMAN && Speech.isRequest(turn.content()))))
                .map(this::opening)
                .filter(lines -> !lines.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    private List<Line> opening(StoredTurn turn) {
        List<String> sentences = sentences(turn);
        List<Line> lines = new ArrayList<>();
        int length = 0;
        for (int number = 0; number < sentences.size() && length < LONGEST_REQUEST / 2; number++) {
            String text = sentences.get(number);
            // A heading such as "Context:" has too few words.
            if (isProse(text, lines.isEmpty() && !text.endsWith(":") ? 1 : FEWEST_WORDS)) {
                length += text.length();
                lines.add(new Line(
                        turn, number, text, Section.REQUEST, 0, 1, terms.keyNames(text), terms.keyTopics(text)));
            }
        }
        return length > LONGEST_REQUEST && lines.size() > 1 ? lines.subList(0, lines.size() - 1) : lines;
    }

    List<Line> all() {
        List<Line> lines = new ArrayList<>();
        for (StoredTurn turn : turns) {
            List<String> sentences = sentences(turn);
            // Of what was taken back, only the wish is told.
            for (int number = 0;
                    number
                            < (!turn.abandoned()
                                    ? sentences.size()
                                    : turn.role() == Role.HUMAN ? Math.min(1, sentences.size()) : 0);
                    number++) {
                if (isProse(sentences.get(number), FEWEST_WORDS)
                        && sentences.get(number).length() <= LONGEST) {
                    lines.add(weigh(turn, number, sentences.get(number)));
                }
            }
        }
        return lines;
    }

    private static List<String> sentences(StoredTurn turn) {
        return Sentences.of(OwnOutput.without(turn.content()), false).stream()
                .map(sentence -> BULLET.matcher(sentence)
                        .replaceFirst("")
                        .replace("`", "")
                        .strip())
                .toList();
    }

    private static boolean isProse(String text, int words) {
        return !NOT_PROSE.matcher(text).find()
                && PLAIN_WORD.matcher(text).results().limit(words).count() == words;
    }

    private Line weigh(StoredTurn turn, int number, String text) {
        boolean typed = turn.role() == Role.HUMAN && turn.content().length() < TYPED_LENGTH;
        boolean decides = DECISION.matcher(text).find();
        Section section =
                turn.abandoned() || ((typed ? REFUSAL : REJECTION).matcher(text).find() && !text.endsWith("?"))
                        ? Section.REJECTED
                        : turn.index() >= closingFrom
                                        && turn.role() != Role.HUMAN
                                        && OPEN.matcher(text).find()
                                ? Section.OPEN
                                : Section.STORY;
        Set<String> topics = terms.keyTopics(text);
        double telling = 0.2
                + (decides ? 1.5 : 0)
                + (Speech.givesReason(text) ? 0.6 : 0)
                + (section == Section.STORY ? 0 : 2)
                + (typed && number == 0 && Speech.isRequest(text) ? 1.2 : 0);
        boolean narrates = turn.role() != Role.HUMAN && !decides && Speech.announces(text);
        double merit = (narrates ? 0 : telling)
                * Math.min(1, (1 + topics.size()) / TOPICS_OF_A_CENTRAL_SENTENCE)
                * (typed ? 1 : Math.sqrt(Math.min(1, turn.content().length() / TYPED_LENGTH)));
        double form = (text.endsWith(":")
                        ? 0.15
                        : typed || text.matches(".*[.!?。？！][\")]?") ? 1 : turn.role() == Role.HUMAN ? 0.2 : 0.55)
                * (number > 0 && LEANING.matcher(text).lookingAt() ? 0.5 : 1)
                * (narrates ? 0.25 : 1)
                * (turn.role() == Role.SUMMARY ? 0.6 : 1);
        return new Line(turn, number, text, section, merit, form, terms.keyNames(text), topics);
    }
}
