package rekal.search.query;

import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Matches a file by its path, by a folder above it, or by a glob. A pattern with no slash may match any one name. */
public final class PathPattern implements Predicate<String> {
    private final String literal;
    private final Pattern glob;

    public PathPattern(String pattern) {
        literal = pattern.replaceFirst("/+$", "");
        glob = Pattern.compile(
                (literal.contains("/") ? "" : "(?:.*/)?") + translate(literal) + "(?:/.*)?", Pattern.DOTALL);
    }

    private static String translate(String glob) {
        StringBuilder regex = new StringBuilder();
        boolean inBraces = false;
        for (int at = 0; at < glob.length(); at++) {
            char c = glob.charAt(at);
            int bracket = c == '[' ? glob.indexOf(']', at) : -1;
            if (glob.startsWith("**/", at)) {
                regex.append("(?:.*/)?");
                at += 2;
            } else if (glob.startsWith("**", at)) {
                regex.append(".*");
                at++;
            } else if (bracket > 0 && glob.substring(at + 1, bracket).matches("!?(?:a-z|A-Z|0-9|\\w)+")) {
                regex.append(glob.substring(at, bracket + 1).replace('!', '^'));
                at = bracket;
            } else if (inBraces ? c == '}' : c == '{' && glob.indexOf('}', at) > 0) {
                regex.append(inBraces ? ")" : "(?:");
                inBraces = !inBraces;
            } else if (c == '*' || c == '?') {
                regex.append(c == '*' ? "[^/]*" : "[^/]");
            } else if (inBraces && c == ',') {
                regex.append('|');
            } else {
                regex.append(c < 128 && !Character.isLetterOrDigit(c) ? "\\" : "")
                        .append(c);
            }
        }
        return regex.toString();
    }

    /** The pattern is also tried as it is, for a file such as {@code pages/[id].tsx}. */
    @Override
    public boolean test(String path) {
        return literal.isEmpty()
                || path.equals(literal)
                || path.startsWith(literal + "/")
                || glob.matcher(path).matches();
    }
}
