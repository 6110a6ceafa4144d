package rekal.search.quote;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import rekal.index.lucene.CodeAnalyzer;

/**
 * The part of a text that has most of a query's words, on one line. It may cut sentences, so it is for code and logs.
 *
 * @param weight the summed weights of the query's terms that it holds
 */
public record Snippet(String text, List<Match> highlights, float weight) {

    /** The characters that match a term, the end excluded. */
    public record Match(int start, int end) {}

    /** A snippet starts so far before its first match, or at the start of that sentence if it is nearer. */
    private static final int LEAD = 90;

    private static final String CUT = "…";

    public static Snippet of(String whole, Map<String, Float> weights, int length) {
        String line = oneLine(whole);
        List<CodeAnalyzer.Word> matches = weights.isEmpty()
                ? List.of()
                : CodeAnalyzer.INSTANCE.words(line).stream()
                        .filter(word -> weights.containsKey(word.term()))
                        .toList();
        int from = 0;
        float best = weight(matches, 0, weights, length);
        for (int i = 0; i < matches.size() && line.length() > length; i++) {
            int start = startBefore(line, matches.get(i).start(), length);
            float weight = weight(matches, start, weights, length);
            if (weight > best) {
                best = weight;
                from = start;
            }
        }
        int to = endAfter(line, from, length);
        String opening = from > 0 ? CUT : "";
        return new Snippet(
                opening + line.substring(from, to) + (to < line.length() ? CUT : ""),
                highlights(matches, from, to, opening.length() - from),
                best);
    }

    private static String oneLine(String text) {
        StringBuilder line = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (!Character.isWhitespace(c)) {
                line.append(c);
            } else if (!line.isEmpty() && line.charAt(line.length() - 1) != ' ') {
                line.append(' ');
            }
        }
        return line.toString();
    }

    private static float weight(List<CodeAnalyzer.Word> matches, int from, Map<String, Float> weights, int length) {
        Set<String> counted = new HashSet<>();
        float weight = 0;
        for (CodeAnalyzer.Word word : matches) {
            if (word.start() >= from && word.end() <= from + length && counted.add(word.term())) {
                weight += weights.getOrDefault(word.term(), 0f);
            }
        }
        return weight;
    }

    private static int startBefore(String line, int match, int length) {
        int earliest = Math.max(0, Math.min(match - Math.min(LEAD, length / 3), line.length() - length));
        if (earliest == 0) {
            return 0;
        }
        int sentence = line.indexOf(". ", earliest, match);
        if (sentence >= 0) {
            return sentence + 2;
        }
        int space = line.indexOf(' ', earliest, match);
        return space >= 0 ? space + 1 : whole(line, earliest);
    }

    private static int endAfter(String line, int from, int length) {
        if (line.length() - from <= length) {
            return line.length();
        }
        int space = line.lastIndexOf(' ', from + length);
        return space > from + length - Math.min(LEAD, length / 3) ? space : whole(line, from + length);
    }

    /** Never between the two halves of a character. */
    private static int whole(String line, int at) {
        return Character.isLowSurrogate(line.charAt(at)) ? at - 1 : at;
    }

    private static List<Match> highlights(List<CodeAnalyzer.Word> matches, int from, int to, int shift) {
        List<Match> highlights = new ArrayList<>();
        for (CodeAnalyzer.Word word : matches) {
            if (word.start() >= from && word.end() <= to) {
                Match next = new Match(word.start() + shift, word.end() + shift);
                if (!highlights.isEmpty() && highlights.getLast().end() >= next.start()) {
                    Match last = highlights.removeLast();
                    next = new Match(last.start(), Math.max(last.end(), next.end()));
                }
                highlights.add(next);
            }
        }
        return highlights;
    }
}
