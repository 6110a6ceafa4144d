package rekal.search.why;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the comments that belong to a line of code. */
public final class Comments {
    private static final Pattern OPENING = Pattern.compile("//|/\\*|\\*(?: |/|$)|#(?: |#|$)|-- |<!--|;; |\"\"\"");
    private static final Pattern TRAILING = Pattern.compile("\\s(?://|# |-- |/\\*)(.*)");
    private static final int MOST_LINES = 8;
    /** A comment is often a line or two above the one that it is about. */
    private static final int FARTHEST = 3;

    private Comments() {}

    static boolean isComment(String stripped) {
        return OPENING.matcher(stripped).lookingAt();
    }

    /** A line without its comment. */
    public static String codeOf(String line) {
        Matcher trailing = TRAILING.matcher(line);
        String code = trailing.find() ? line.substring(0, trailing.start()) : line;
        return isComment(line.strip()) ? "" : code;
    }

    /** The comment at the end of a line and the nearest one above it. With neither, the one just below, such as a docstring. Lines count from 0. */
    static String of(List<String> file, int line) {
        Matcher own = TRAILING.matcher(file.get(line));
        for (int at = line; at >= Math.max(0, line - FARTHEST) && !file.get(at).isBlank(); at--) {
            if (isComment(file.get(at).strip())) {
                return (own.find() ? own.group(1) + "\n" : "") + block(file, at);
            }
        }
        if (own.find()) {
            return own.group(1);
        }
        return line + 1 < file.size() && isComment(file.get(line + 1).strip()) ? block(file, line + 1) : "";
    }

    private static String block(List<String> file, int line) {
        int first = line;
        int last = line;
        while (first > 0
                && line - first < MOST_LINES
                && isComment(file.get(first - 1).strip())) {
            first--;
        }
        while (last + 1 < file.size()
                && last - line < MOST_LINES
                && isComment(file.get(last + 1).strip())) {
            last++;
        }
        return String.join("\n", file.subList(first, last + 1));
    }
}
