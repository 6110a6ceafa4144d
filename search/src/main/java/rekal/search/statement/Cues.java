package rekal.search.statement;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rekal.capture.text.Resources;

/**
 * Labels statements by the phrases of a table. {@code cues.tsv} says how its rows are written.
 *
 * <p>One pass over a statement finds all its labels: at each word, only the phrases with that first letter are tried.
 */
public final class Cues implements Labeller {
    public static final Cues ENGLISH = new Cues(Resources.text(Cues.class, "cues.tsv"));

    /** Where a phrase must stand. */
    private enum Position {
        ANYWHERE,
        CLAUSE,
        START,
        BRIEF,
        HEADING,
        /** The phrase looks like a cue for its label, and is none. */
        EXCEPT,
        /** The statement has at most one other word. */
        ALONE
    }

    /** {@code isPrefix} lets the last word go on, as "fail" does in "failure". */
    private record Cue(Label label, Position position, String phrase, boolean isPrefix) {
        boolean isAt(String text, int start) {
            int end = start + phrase.length();
            return text.startsWith(phrase, start) && (isPrefix || !isInWord(text, end - 1) || !isInWord(text, end));
        }
    }

    private static final int LETTERS = 26;
    private static final String CLAUSE_ENDS = ",:;.!—–-";
    private static final Pattern AFTER_INTERJECTION = Pattern.compile("(?:[,!.:]| [-–—]) +");

    /** What is forbidden may include a place, as in "never put tokens in localStorage". */
    private static final Pattern END_OF_CLAUSE =
            Pattern.compile("[,;(—]|[.:](?: |$)| (?:but|for|here|because|since|as|so|and|which|-) |$");

    /** What stands between the thing and the verb in "Redis was tried and dropped". */
    private static final Pattern PASSIVE = Pattern.compile(" (?:was|were) (?:\\w+ (?:and|but|then) )?");

    /** What a reversal gives up ends at the next stop, or at a word that starts something else. */
    private static final Pattern END_OF_OBJECT =
            Pattern.compile("[,;(—]|[.:](?: |$)| (?:with|to|for|in|because|since|so|and|which|-) |$");

    /** In a script without spaces, a "word" of so many characters is a sentence. */
    private static final int SHORTEST_UNSPACED = 6;

    private final List<List<Cue>> byInitial =
            Stream.<List<Cue>>generate(ArrayList::new).limit(LETTERS).toList();

    Cues(String table) {
        for (String[] row : rowsOf(table)) {
            Label label = Label.valueOf(row[0].toUpperCase(Locale.ROOT));
            Position position = Position.valueOf(row[1].toUpperCase(Locale.ROOT));
            for (String phrase : row[2].split("\\|")) {
                byInitial
                        .get(phrase.charAt(0) - 'a')
                        .add(new Cue(label, position, phrase.replace("*", ""), phrase.endsWith("*")));
            }
        }
    }

    static List<String[]> rowsOf(String table) {
        List<String[]> rows = new ArrayList<>();
        for (String line : table.split("\n")) {
            if (!line.isEmpty() && !line.startsWith("#")) {
                rows.add(line.split("\t"));
            }
        }
        return rows;
    }

    @Override
    public Set<Label> labelsOf(Statement statement) {
        Set<Label> labels = EnumSet.noneOf(Label.class);
        String text = folded(statement.text());
        // Up to here, there are only interjections.
        int opening = 0;
        boolean isStart = true;
        int otherWords = 0;
        for (int at = nextWord(text, 0); at < text.length(); at = nextWord(text, endOfWord(text, at))) {
            List<Cue> found = cuesAt(text, at);
            boolean isFiller = at < opening;
            for (Cue cue : found) {
                isFiller |= cue.position() == Position.ALONE;
                if (standsRight(cue, text, at, isStart) && !hasException(found, cue.label())) {
                    labels.add(cue.label());
                    if (cue.label() == Label.INTERJECTION) {
                        opening = Math.max(opening, at + cue.phrase().length());
                        isFiller = true;
                    }
                }
            }
            isStart &= at < opening;
            otherWords += isFiller ? 0 : wordsIn(text, at);
        }
        if (otherWords < 2) {
            labels.add(Label.FILLER);
        }
        addLabelsOfHeading(folded(statement.heading()), labels);
        return labels;
    }

    private void addLabelsOfHeading(String heading, Set<Label> labels) {
        for (int at = nextWord(heading, 0); at < heading.length(); at = nextWord(heading, endOfWord(heading, at))) {
            for (Cue cue : cuesAt(heading, at)) {
                if (cue.position() == Position.HEADING) {
                    labels.add(cue.label());
                }
            }
        }
    }

    @Override
    public String withoutInterjections(String text) {
        String folded = folded(text);
        int start = 0;
        for (int next = afterInterjection(folded, 0); next > start; next = afterInterjection(folded, start)) {
            start = next;
        }
        String rest = text.substring(start);
        // A name keeps its case.
        return start > 0 && rest.matches("[a-z']+ .*")
                ? Character.toUpperCase(rest.charAt(0)) + rest.substring(1)
                : rest;
    }

    private int afterInterjection(String text, int start) {
        for (Cue cue : cuesAt(text, start)) {
            Matcher stop =
                    AFTER_INTERJECTION.matcher(text).region(start + cue.phrase().length(), text.length());
            if (cue.label() == Label.INTERJECTION && stop.lookingAt()) {
                return stop.end();
            }
        }
        return start;
    }

    @Override
    public List<String> givenUpIn(String text) {
        return objectsOf(Label.REVERSAL, END_OF_OBJECT, text);
    }

    @Override
    public List<String> ruledOutIn(String text) {
        List<String> objects = objectsOf(Label.PROHIBITION, END_OF_CLAUSE, text);
        String folded = folded(text);
        Matcher passive = PASSIVE.matcher(folded);
        if (passive.find()
                && cuesAt(folded, passive.end()).stream().anyMatch(cue -> cue.label() == Label.PROHIBITION)) {
            objects.add(text.substring(0, passive.start()));
        }
        return objects;
    }

    /** What follows each phrase of a label, up to the end of its clause. */
    private List<String> objectsOf(Label label, Pattern ending, String text) {
        String folded = folded(text);
        List<String> objects = new ArrayList<>();
        for (int at = nextWord(folded, 0); at < folded.length(); at = nextWord(folded, endOfWord(folded, at))) {
            for (Cue cue : cuesAt(folded, at)) {
                int start = at + cue.phrase().length();
                Matcher end = ending.matcher(folded);
                if (cue.label() == label && end.find(start)) {
                    objects.add(text.substring(start, end.start()).strip());
                }
            }
        }
        return objects;
    }

    private List<Cue> cuesAt(String text, int start) {
        int initial = start < text.length() ? text.charAt(start) - 'a' : -1;
        List<Cue> found = new ArrayList<>(0);
        if (initial >= 0 && initial < LETTERS) {
            for (Cue cue : byInitial.get(initial)) {
                if (cue.isAt(text, start)) {
                    found.add(cue);
                }
            }
        }
        return found;
    }

    private static boolean standsRight(Cue cue, String text, int at, boolean isStart) {
        return switch (cue.position()) {
            case ANYWHERE -> true;
            case START -> isStart;
            case BRIEF ->
                isStart
                        && nextWord(
                                        text,
                                        endOfWord(
                                                text,
                                                nextWord(text, at + cue.phrase().length())))
                                == text.length();
            case CLAUSE -> isStart || (text.charAt(at - 1) == ' ' && CLAUSE_ENDS.indexOf(text.charAt(at - 2)) >= 0);
            case HEADING, EXCEPT, ALONE -> false;
        };
    }

    private static boolean hasException(List<Cue> found, Label label) {
        for (Cue cue : found) {
            if (cue.position() == Position.EXCEPT && cue.label() == label) {
                return true;
            }
        }
        return false;
    }

    /** A single letter or digit is no word: it only picks an option. */
    private static int wordsIn(String text, int start) {
        int length = endOfWord(text, start) - start;
        if (length >= SHORTEST_UNSPACED
                && text.substring(start, start + length).codePoints().anyMatch(Character::isIdeographic)) {
            return 2;
        }
        return length > 1 ? 1 : 0;
    }

    /** In lower case, with plain apostrophes, and with 0 for each digit. The length stays the same, so a position holds for both texts. */
    private static String folded(String text) {
        char[] characters = text.toCharArray();
        for (int at = 0; at < characters.length; at++) {
            char c = characters[at] == '’' ? '\'' : Character.toLowerCase(characters[at]);
            characters[at] = c >= '1' && c <= '9' ? '0' : c;
        }
        return new String(characters);
    }

    private static boolean isInWord(String text, int at) {
        return at < text.length() && (Character.isLetterOrDigit(text.charAt(at)) || text.charAt(at) == '_');
    }

    private static int nextWord(String text, int from) {
        int at = from;
        while (at < text.length() && !isInWord(text, at)) {
            at++;
        }
        return at;
    }

    private static int endOfWord(String text, int start) {
        int at = start;
        while (isInWord(text, at)) {
            at++;
        }
        return at;
    }
}
