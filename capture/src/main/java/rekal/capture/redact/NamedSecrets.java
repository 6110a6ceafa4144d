package rekal.capture.redact;

import java.util.List;
import java.util.Locale;

/**
 * Finds secrets that only their name gives away: {@code DB_PASSWORD=…}, {@code "apiKey": "…"}, {@code --token …}.
 *
 * <p>Each search reads a bounded stretch around one trigger word, which keeps the whole linear.
 */
final class NamedSecrets {
    static final List<String> TRIGGERS = List.of("pass", "pw", "psk", "secret", "token", "key", "credential", "auth");

    private static final int MAX_NAME = 64;
    private static final int MAX_VALUE = 4096;
    private static final List<String> OPERATORS = List.of(":=", ":-", "=>", "=", ":");
    private static final List<String> VERBS = List.of("is: ", "is ", "to ");
    private static final List<String> KEY_QUALIFIERS = List.of("api", "access", "secret", "private", "license");

    private final String text;
    private final List<Span> found;

    NamedSecrets(String text, List<Span> found) {
        this.text = text;
        this.found = found;
    }

    /**
     * Looks at the name around a trigger word.
     *
     * @return where the next trigger word worth a look can start
     */
    int find(int trigger) {
        int start = startOfName(trigger);
        int end = endOfName(trigger);
        String name = text.substring(start, end);
        if (name.equalsIgnoreCase("key") && start > 1 && " .".indexOf(text.charAt(start - 1)) >= 0) {
            String qualifier = text.substring(startOfName(start - 1), start - 1).toLowerCase(Locale.ROOT);
            name = KEY_QUALIFIERS.contains(qualifier) ? qualifier + "_key" : name;
        }
        SecretName kind = SecretName.of(name);
        return kind == null ? end : afterName(name, kind, start, end);
    }

    private int afterName(String name, SecretName kind, int start, int end) {
        int closed = skip(end, "\\\"'`]*");
        int at = skip(closed, " \t");
        for (String operator : OPERATORS) {
            if (text.startsWith(operator, at)) {
                int after = at + operator.length();
                int value = skip(after, " \t");
                boolean tight = at == closed && (operator.equals("=") || operator.equals(":-"));
                // Neither "a == b", "A::B" nor "TOKEN= command" assigns anything.
                if (text.startsWith("=", after) || text.startsWith(":", after) || (tight && value > after)) {
                    return end;
                }
                Assignment.Joint loose = operator.equals(":") ? Assignment.Joint.COLON : Assignment.Joint.SPACED;
                Assignment.Joint joint = tight ? Assignment.Joint.TIGHT : loose;
                return value(new Assignment(name, kind, joint), pastType(value));
            }
        }
        int nextLine = skip(at, "\r\n \t");
        if (nextLine > at && text.startsWith("value: ", nextLine)) {
            return value(new Assignment(name, kind, Assignment.Joint.TIGHT), nextLine + "value: ".length());
        }
        if (text.startsWith(">", end) && text.startsWith("<", start - 1) && !text.startsWith(" ", end + 1)) {
            return value(new Assignment(name, kind, Assignment.Joint.TIGHT), end + 1);
        }
        if (name.startsWith("-") && closed == end && at > end) {
            return value(new Assignment(name, kind, Assignment.Joint.FLAG), at);
        }
        Assignment prose = new Assignment(name, kind, Assignment.Joint.PROSE);
        if (closed > end && text.startsWith(",", at) && text.startsWith("(", start - 2)) {
            int value = skip(at + 1, " ");
            return quoteAt(value).isEmpty() || !Values.hasDigit(text.substring(value, endOfName(value + 1)))
                    ? end
                    : value(prose, value);
        }
        for (String verb : VERBS) {
            if (at > closed && text.startsWith(verb, at)) {
                return value(prose, at + verb.length());
            }
        }
        return at > closed && (text.startsWith("'", at) || name.contains("_")) ? value(prose, at) : end;
    }

    /** Steps over the type in {@code password: str = "…"}, and the bold marks in {@code **password:** …}. */
    private int pastType(int from) {
        if (text.startsWith("** ", from)) {
            return from + 3;
        }
        int at = endOfName(from);
        return at > from && (text.startsWith(" = \"", at) || text.startsWith(" = '", at)) ? at + 3 : from;
    }

    private int value(Assignment assignment, int from) {
        int limit = Math.min(text.length(), from + MAX_VALUE);
        String quote = quoteAt(from);
        int start = from + quote.length();
        int end = quote.isEmpty() ? endOfBare(start, limit, assignment.isVariable()) : endOfQuoted(start, limit, quote);
        String value = text.substring(start, end);
        // With no closing quote, that one closed a string which held the name, as in print("token: " + token).
        if (text.startsWith(quote, end)
                && !Values.isPlaceholder(value)
                && (quote.isEmpty() ? assignment.takesBare(value, endsLine(end)) : assignment.takesQuoted(value))) {
            found.add(new Span(start, end, Redactor.MARK));
            return end;
        }
        // A short value may itself hold a name; a long one is not read again.
        return Math.max(from, end - MAX_NAME);
    }

    private int endOfQuoted(int start, int limit, String quote) {
        int end = start;
        while (end < limit && text.charAt(end) != '\n' && !text.startsWith(quote, end)) {
            end += text.charAt(end) == '\\' && end + 1 < limit ? 2 : 1;
        }
        return end;
    }

    private int endOfBare(int start, int limit, boolean variable) {
        int end = start;
        while (end < limit && !endsBareValue(end, variable)) {
            end++;
        }
        while (end > start && ".:,;)]}".indexOf(text.charAt(end - 1)) >= 0) {
            end--;
        }
        return end;
    }

    private boolean endsBareValue(int at, boolean variable) {
        char c = text.charAt(at);
        if (c == '&' || (variable && (c == ',' || c == ';'))) {
            // These part one parameter from the next, and are otherwise common in passwords.
            int next = endOfName(at + 1);
            return text.startsWith("=", next) || text.startsWith("&", next);
        }
        return Character.isWhitespace(c)
                || "\"'`,;，。；、".indexOf(c) >= 0
                || text.startsWith("</", at)
                || text.startsWith("\\n", at);
    }

    private String quoteAt(int at) {
        if (text.startsWith("\\\"", at)) {
            return "\\\"";
        }
        return at < text.length() && "\"'`".indexOf(text.charAt(at)) >= 0 ? text.substring(at, at + 1) : "";
    }

    private boolean endsLine(int from) {
        int at = skip(from, " \t\r");
        return at == text.length() || text.charAt(at) == '\n' || text.startsWith("--", at);
    }

    private int skip(int from, String characters) {
        int at = from;
        while (at < text.length() && at - from < MAX_NAME && characters.indexOf(text.charAt(at)) >= 0) {
            at++;
        }
        return at;
    }

    private int startOfName(int from) {
        int at = from;
        while (at > 0 && from - at < MAX_NAME && isNamePart(text.charAt(at - 1))) {
            at--;
        }
        return at;
    }

    private int endOfName(int from) {
        int at = from;
        while (at < text.length() && at - from < MAX_NAME && isNamePart(text.charAt(at))) {
            at++;
        }
        return at;
    }

    private static boolean isNamePart(char c) {
        return c < 128 && (Character.isLetterOrDigit(c) || c == '_' || c == '-');
    }
}
