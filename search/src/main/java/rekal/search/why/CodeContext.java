package rekal.search.why;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import rekal.capture.session.Titles;
import rekal.search.statement.TextTerms;

/**
 * The words by which talk about some code can be known.
 *
 * @param declaration the name of the function or type that it stands in; empty if there is none
 * @param around the lines before and after it, and the comment of its declaration
 * @param change the subject of its commit, and the name of its file
 */
public record CodeContext(String code, String comment, String declaration, String around, String change) {
    private static final int NEAR = 4;
    private static final int MOST_CHARACTERS = 2000;

    /** The words of programming languages, which say nothing of what a line is for. */
    private static final Set<String> SYNTAX = Set.copyOf(
            TextTerms.of(
                    "bool boolean break case catch const continue ctx def defer elif else end err false fi final fmt fn func function import int len let nil nolint none null ok private pub public range return self static str string true try val var void"));

    /** Of the lines from {@code first} to {@code last}, counted from 1. */
    public static CodeContext ofLines(String path, List<String> file, int first, int last, String subject) {
        OptionalInt declared = Declarations.around(file, first - 1);
        return new CodeContext(
                text(file, first - 1, last),
                Comments.of(file, first - 1),
                declared.isEmpty()
                        ? ""
                        : Declarations.blockIn(file.get(declared.getAsInt())).orElse(""),
                text(file, first - 1 - NEAR, first - 1) + "\n" + text(file, last, last + NEAR)
                        + (declared.isEmpty() ? "" : "\n" + Comments.of(file, declared.getAsInt())),
                subject + " " + path.substring(path.lastIndexOf('/') + 1).replaceFirst("\\.\\w+$", ""));
    }

    /** A commit is known by its message. */
    public static CodeContext ofCommits(String subjects, String body) {
        return new CodeContext(Titles.cut(subjects, MOST_CHARACTERS), Titles.cut(body, MOST_CHARACTERS), "", "", "");
    }

    private static String text(List<String> file, int from, int to) {
        return Titles.cut(
                String.join("\n", file.subList(Math.max(0, from), Math.min(file.size(), to))), MOST_CHARACTERS);
    }

    /** Without the words of programming languages. */
    public static Set<String> termsOf(String code) {
        Set<String> terms = new LinkedHashSet<>(TextTerms.of(code));
        terms.removeIf(term -> SYNTAX.contains(term) || (term.length() == 1 && term.charAt(0) < 128));
        return terms;
    }
}
