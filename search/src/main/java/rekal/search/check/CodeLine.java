package rekal.search.check;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rekal.index.link.LineWeights;
import rekal.search.why.CodeContext;
import rekal.search.why.Comments;

/**
 * A line of code as its tokens, without what a formatter may change: white space, quotes, brackets, separators and comments.
 *
 * @param place its place in its file, from 0
 */
record CodeLine(int place, String text, List<String> tokens) {
    private static final Pattern TOKEN =
            Pattern.compile("[\\p{L}\\p{N}_$]++|[=!<>]==?|&&|\\|\\||[^\\s;,(){}'\"`\\uFEFF]");

    private static final Pattern IMPORT = Pattern.compile(
            "(?:import|using|package|#include|extern crate)[ (<\"].*|from \\S+ import .*|use [\\w:]+::.*|} from .*|(?:\\w+ )?\"[\\w./-]+\"");

    private static final String DOCSTRING = "\"\"\"";

    /** A longer line is data or minified code. */
    private static final int LONGEST = 1000;

    /** Those of some lines that have a word of code. */
    static List<CodeLine> in(List<String> file, int from, int to) {
        List<CodeLine> lines = new ArrayList<>();
        for (int at = afterDocstring(file, from, to); at < to; at = afterDocstring(file, at + 1, to)) {
            String text = file.get(at);
            List<String> tokens = text.length() > LONGEST
                    ? List.of()
                    : TOKEN.matcher(Comments.codeOf(text).replace(":=", "="))
                            .results()
                            .map(MatchResult::group)
                            .toList();
            if (tokens.stream().anyMatch(CodeLine::isWord)) {
                lines.add(new CodeLine(at, text, tokens));
            }
        }
        return lines;
    }

    /** The place after the docstring that starts at a place, or else that place. */
    private static int afterDocstring(List<String> file, int at, int to) {
        if (at < to && file.get(at).strip().startsWith(DOCSTRING)) {
            String rest = file.get(at).strip().substring(DOCSTRING.length());
            for (int end = at; end < to; end++) {
                if ((end == at ? rest : file.get(end)).contains(DOCSTRING)) {
                    return end + 1;
                }
            }
        }
        return at;
    }

    static boolean isWord(String token) {
        return Character.isLetterOrDigit(token.codePointAt(0)) || token.charAt(0) == '_' || token.charAt(0) == '$';
    }

    boolean isImport() {
        return IMPORT.matcher(text.strip()).matches();
    }

    float weight() {
        return LineWeights.weight(text);
    }

    /** The share of its tokens that another line has too. */
    double shareIn(CodeLine other) {
        return 1 - (double) without(other).size() / tokens.size();
    }

    /** Its tokens, less one for each that another line has. */
    List<String> without(CodeLine other) {
        List<String> left = new ArrayList<>(tokens);
        other.tokens.forEach(left::remove);
        return left;
    }

    static Set<String> termsOf(Collection<CodeLine> lines) {
        return CodeContext.termsOf(
                lines.stream().map(line -> Comments.codeOf(line.text)).collect(Collectors.joining("\n")));
    }
}
