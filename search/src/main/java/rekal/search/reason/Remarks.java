package rekal.search.reason;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apiguardian.api.API;
import rekal.capture.session.Titles;

/** Finds what can be quoted from a turn with nothing around it. A sentence brings the one that it leans on, and the list that it leads to. */
@API(status = INTERNAL)
public final class Remarks {
    private static final int LONGEST = 340;

    /** A shorter opening sentence is its statement's title, and a shorter item needs its list. */
    private static final int SHORT = 55;

    private static final int SHORTEST_HEADING = 18;
    /** It announces a list, and tells nothing itself. */
    private static final Pattern EMPTY_LEAD = Pattern.compile(
            "(?i)^.{0,40}\\b(?:options?|changes?|changed|summary|fixes|improvements|updates|things|issues|categories|findings|severity|results?|files?|done|made|modified|verification|steps?)\\b.{0,20}:$");

    private static final Pattern GOES_ON =
            Pattern.compile("(?:Both|Instead|Now it|Without (?:this|it|that)|Then|Therefore|If so|Not)\\b");
    private static final Pattern ORDINAL = Pattern.compile("(?i)^(?:(?:step|phase|task|part) )?\\d\\d?[.):] ");

    /** {@code place} counts from 0 within the statement. */
    private record Sentence(String text, Statement statement, int place, boolean isLast) {
        boolean is(Statement.Kind kind) {
            return statement.kind() == kind;
        }

        boolean leadsOn() {
            return text.endsWith(":") || (place == 0 && !isLast && text.length() < SHORT);
        }
    }

    private final List<Sentence> sentences = new ArrayList<>();

    private Remarks(String turn) {
        for (Statement statement : Statements.of(Titles.cut(turn, Extracts.MOST_CHARACTERS))) {
            List<String> texts = statement.isProse() ? statement.sentences() : List.of("");
            for (int place = 0; place < texts.size(); place++) {
                sentences.add(new Sentence(
                        Wording.withoutBullet(texts.get(place)), statement, place, place == texts.size() - 1));
            }
        }
    }

    /** In their order. Some overlap. */
    public static List<Remark> of(String turn) {
        Remarks cutter = new Remarks(turn);
        return IntStream.range(0, cutter.sentences.size())
                .mapToObj(cutter::around)
                .flatMap(Optional::stream)
                .distinct()
                .toList();
    }

    private Optional<Remark> around(int number) {
        Sentence sentence = sentences.get(number);
        if (sentence.is(Statement.Kind.HEADING)) {
            return fromHeading(number);
        }
        if (sentence.text().endsWith(":") && EMPTY_LEAD.matcher(sentence.text()).find()) {
            return Optional.empty();
        }
        int first = number;
        while (needsTheOneBefore(first)) {
            if (!isText(--first) || number - first > 2) {
                return Optional.empty();
            }
        }
        int last = sentence.leadsOn() ? endOfWhatFollows(first, number) : number;
        boolean fragment = first == last
                && sentence.is(Statement.Kind.LIST_ITEM)
                && sentence.text().length() < SHORT;
        return isText(number) && !fragment ? between(first, last) : Optional.empty();
    }

    private Optional<Remark> fromHeading(int number) {
        Sentence heading = sentences.get(number);
        String text = ORDINAL.matcher(heading.text()).replaceFirst("");
        if (text.length() < SHORTEST_HEADING) {
            return Optional.empty();
        }
        if (number < 2 && heading.statement().lines().getFirst().startsWith("# ")) {
            return Optional.of(new Remark(text.replaceFirst(":$", ""), Remark.Form.TITLE, "", "", number, number));
        }
        return !EMPTY_LEAD.matcher(text).find()
                        && isText(number + 1)
                        && sentences.get(number + 1).is(Statement.Kind.PARAGRAPH)
                ? between(number, number + 1)
                : Optional.empty();
    }

    private boolean isText(int number) {
        return number >= 0
                && number < sentences.size()
                && !sentences.get(number).text().isEmpty()
                && !sentences.get(number).is(Statement.Kind.HEADING);
    }

    private boolean needsTheOneBefore(int number) {
        Sentence sentence = sentences.get(number);
        return (number > 0 && Wording.leans(sentence.text()))
                || (number > 0 && GOES_ON.matcher(sentence.text()).lookingAt())
                || (sentence.place() == 1 && sentences.get(number - 1).leadsOn());
    }

    /** One more sentence, or as many items of a list as fit. */
    private int endOfWhatFollows(int first, int lead) {
        int length = IntStream.rangeClosed(first, lead)
                .map(at -> sentences.get(at).text().length() + 2)
                .sum();
        int last = lead;
        while (isText(last + 1)
                && length + sentences.get(last + 1).text().length() < LONGEST
                && (last == lead || listGoesOn(lead, last))) {
            length += sentences.get(++last).text().length() + 2;
        }
        return last;
    }

    private boolean listGoesOn(int lead, int last) {
        return sentences.get(lead + 1).place() == 0
                && sentences.get(last).place() == 0
                && sentences.get(last).text().length() < 2 * SHORT
                && sentences.get(lead + 1).is(Statement.Kind.LIST_ITEM)
                && sentences.get(last + 1).is(Statement.Kind.LIST_ITEM)
                && sentences.get(last + 1).place() == 0;
    }

    private Optional<Remark> between(int first, int last) {
        Sentence opening = sentences.get(first);
        StringBuilder text = new StringBuilder(ORDINAL.matcher(opening.text()).replaceFirst(""));
        for (int at = first + 1; at <= last; at++) {
            text.append(".!?:,;。".indexOf(text.charAt(text.length() - 1)) < 0 ? "; " : " ")
                    .append(sentences.get(at).text());
        }
        String whole = text.toString();
        if (whole.endsWith(":")) {
            if (sentences.get(last).text().length() < SHORT || Wording.pointsAhead(whole)) {
                return Optional.empty();
            }
            whole = whole.substring(0, whole.length() - 1) + ".";
        }
        return whole.length() > LONGEST
                ? Optional.empty()
                : Optional.of(new Remark(
                        whole,
                        last - first > 1 && sentences.get(last).place() == 0
                                ? Remark.Form.LIST
                                : opening.is(Statement.Kind.LIST_ITEM) ? Remark.Form.ITEM : Remark.Form.PARAGRAPH,
                        opening.statement().heading(),
                        opening.statement().label(),
                        first,
                        last));
    }
}
