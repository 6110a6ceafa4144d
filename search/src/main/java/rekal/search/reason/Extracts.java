package rekal.search.reason;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apiguardian.api.API;
import rekal.capture.session.Titles;

/** Finds every way to quote a turn: from the start of a statement or of a sentence, as far as it goes on about the same thing and fits. */
@API(status = INTERNAL)
public final class Extracts {
    /** A shorter extract takes in the next statement too. */
    private static final int TELLS_ALONE = 150;

    private static final int SHORT = 70;
    private static final double OTHER_STATEMENT_COST = 1.5;
    /** The rest of a turn is a pasted log. */
    public static final int MOST_CHARACTERS = 40_000;

    /** {@code opens} says that it is the first of its statement. */
    private record Sentence(String text, Statement statement, boolean opens, Set<String> terms) {
        boolean is(Statement.Kind kind) {
            return statement.kind() == kind;
        }
    }

    private final List<Sentence> sentences = new ArrayList<>();
    private final int length;
    private final int tellsAlone;

    private Extracts(String turn, int length, int tellsAlone) {
        this.length = length;
        this.tellsAlone = tellsAlone;
        for (Statement statement : Statements.of(Titles.cut(turn, MOST_CHARACTERS))) {
            boolean opens = true;
            for (String text : statement.kind() == Statement.Kind.CODE ? List.of("") : statement.sentences()) {
                for (String part : Snippet.parts(text, length + length / 2)) {
                    sentences.add(new Sentence(part, statement, opens, Topic.termsOf(part)));
                    opens = false;
                }
            }
        }
    }

    /** In the order of their starts. None is longer than {@code length}, unless it is one sentence of up to half as much again. */
    public static List<Extract> of(String turn, int length) {
        return cut(turn, length).all();
    }

    public static Extracts cut(String turn, int length) {
        return new Extracts(turn, length, TELLS_ALONE);
    }

    /** For a text whose paragraphs and items are each about a thing of their own, however short. */
    public static List<Extract> ofEachStatement(String text, int length) {
        return new Extracts(text, length, 0).all();
    }

    public List<Extract> all() {
        return IntStream.range(0, sentences.size())
                .filter(this::canStart)
                .mapToObj(this::from)
                .toList();
    }

    /** One of these extracts, with as many of the sentences around it as bear on the matter, the most telling first. It may grow by a third of the length. */
    public Extract widened(Extract extract, ToDoubleFunction<Set<String>> relevance) {
        int first = extract.first();
        int last = extract.last();
        for (int room = length + length / 3 - extract.text().length(); ; ) {
            double before = gain(first - 1, first, room, relevance);
            double after = gain(last + 1, last + 1, room, relevance);
            if (Math.max(before, after) <= 0) {
                return between(first, last);
            }
            room -= 1 + sentences.get(before >= after ? --first : ++last).text().length();
        }
    }

    /** {@code second} is the later of the sentence and its neighbour.  */
    private double gain(int number, int second, int room, ToDoubleFunction<Set<String>> relevance) {
        if (number < 0 || number >= sentences.size()) {
            return 0;
        }
        Sentence sentence = sentences.get(number);
        boolean apart = sentences.get(second).is(Statement.Kind.HEADING)
                || sentence.is(Statement.Kind.CODE)
                || sentence.is(Statement.Kind.TABLE)
                || sentences.get(second).is(Statement.Kind.TABLE);
        return apart || sentence.text().length() >= room || (number == second && dangles(sentence.text()))
                ? 0
                : relevance.applyAsDouble(sentence.terms())
                        - (sentences.get(second).opens() ? OTHER_STATEMENT_COST : -OTHER_STATEMENT_COST);
    }

    private boolean canStart(int number) {
        Sentence sentence = sentences.get(number);
        return !sentence.is(Statement.Kind.CODE)
                && (sentence.opens()
                        || !Wording.leans(sentence.text())
                        || sentences.get(number - 1).text().length()
                                        + sentence.text().length()
                                >= length);
    }

    private Extract from(int first) {
        int last = first;
        int size = sentences.get(first).text().length();
        while (last + 1 < sentences.size()
                && size + 1 + sentences.get(last + 1).text().length() <= length
                && goesOn(first, last, size)) {
            size += 1 + sentences.get(++last).text().length();
        }
        while (last > first && dangles(sentences.get(last).text())) {
            last--;
        }
        return between(first, last);
    }

    private Extract between(int first, int last) {
        List<Sentence> taken = sentences.subList(first, last + 1);
        Set<String> terms = new HashSet<>();
        taken.forEach(sentence -> terms.addAll(sentence.terms()));
        Sentence opening = taken.getFirst();
        String text = taken.stream().map(Sentence::text).collect(Collectors.joining(" "));
        boolean list = taken.stream()
                        .filter(sentence -> sentence.opens() && sentence.is(Statement.Kind.LIST_ITEM))
                        .count()
                > 1;
        return new Extract(
                list ? text : Wording.withoutBullet(text),
                opening.is(Statement.Kind.HEADING)
                        ? opening.text()
                        : opening.statement().heading(),
                opening.statement().label(),
                first,
                last,
                terms);
    }

    private boolean goesOn(int first, int last, int size) {
        Sentence next = sentences.get(last + 1);
        if (next.is(Statement.Kind.CODE)
                || next.is(Statement.Kind.HEADING)
                || (next.is(Statement.Kind.TABLE) && next.opens())) {
            return false;
        }
        boolean introduced =
                next.is(Statement.Kind.LIST_ITEM) && !sentences.get(first).is(Statement.Kind.LIST_ITEM);
        return !next.opens()
                || size < tellsAlone
                || introduced
                || sentences.get(last).text().endsWith(":")
                || Wording.leans(next.text());
    }

    /** Whether a closing sentence only leads to what is not quoted. */
    private static boolean dangles(String sentence) {
        return sentence.length() < SHORT && (sentence.endsWith(":") || Wording.opensWithNarration(sentence));
    }
}
