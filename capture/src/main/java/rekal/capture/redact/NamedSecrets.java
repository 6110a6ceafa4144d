package rekal.capture.redact;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds secrets that only their name gives away: {@code DB_PASSWORD=…}, {@code "apiKey": "…"}, {@code --token …}.
 *
 * <p>The same shapes are everywhere in ordinary code, so the value decides: a literal goes, an expression stays. Each
 * search reads a bounded stretch around one trigger word, which keeps the whole linear.
 */
final class NamedSecrets {
    static final List<String> TRIGGERS = List.of("pass", "pwd", "secret", "token", "key", "credential", "auth");

    private static final int MAX_NAME = 64;
    private static final int MAX_VALUE = 4096;
    private static final List<String> PASSWORD_ENDINGS =
            List.of("password", "passwd", "passphrase", "storepass", "keypass");
    private static final List<String> KEY_ENDINGS = List.of(
            "secret",
            "token",
            "apikey",
            "accesskey",
            "secretkey",
            "privatekey",
            "accountkey",
            "signingkey",
            "encryptionkey",
            "masterkey",
            "licensekey",
            "authkey",
            "appkey",
            "clientkey",
            "keybase",
            "keydata",
            "credential",
            "credentials");
    private static final Set<String> ABOUT_A_SECRET = Set.of(
            "file",
            "path",
            "dir",
            "url",
            "uri",
            "name",
            "id",
            "arn",
            "type",
            "length",
            "len",
            "size",
            "count",
            "limit",
            "max",
            "min",
            "ttl",
            "expiry",
            "timeout",
            "header",
            "env",
            "var",
            "field",
            "prefix",
            "pattern",
            "regex",
            "endpoint",
            "enabled",
            "required",
            "usage",
            "budget");
    private static final Set<String> KEYWORDS = Set.of(
            "string",
            "str",
            "text",
            "bytes",
            "int",
            "number",
            "bool",
            "boolean",
            "any",
            "null",
            "nil",
            "none",
            "undefined",
            "true",
            "false",
            "required",
            "optional",
            "secretstr",
            "varchar",
            "await",
            "new",
            "stdin");
    private static final List<String> OPERATORS = List.of(":=", "=>", "=", ":");

    private enum Kind {
        PASSWORD,
        KEY,
        PERHAPS_KEY
    }

    /** What joins the name to its value. */
    private enum Joint {
        TIGHT,
        LOOSE,
        FLAG,
        PROSE
    }

    private NamedSecrets() {}

    /**
     * Looks at the name around a trigger word.
     *
     * @return where the next trigger word worth a look can start
     */
    static int find(String text, int trigger, List<Span> found) {
        int start = trigger;
        while (start > 0 && trigger - start < MAX_NAME && isNamePart(text.charAt(start - 1))) {
            start--;
        }
        int end = trigger;
        while (end < text.length() && end - trigger < MAX_NAME && isNamePart(text.charAt(end))) {
            end++;
        }
        String name = text.substring(start, end);
        Kind kind = kind(name);
        if (kind == null) {
            return end;
        }
        int closed = skip(text, end, "\\\"'`]*");
        int at = skip(text, closed, " \t");
        for (String operator : OPERATORS) {
            if (text.startsWith(operator, at)) {
                int after = at + operator.length();
                if (after < text.length() && "=:".indexOf(text.charAt(after)) >= 0) {
                    return end;
                }
                int value = skip(text, after, " \t");
                boolean tight = operator.equals("=") && at == closed && value == after;
                if (operator.equals("=") && at == closed && !tight) {
                    // "TOKEN= command" assigns nothing.
                    return end;
                }
                return value(text, name, kind, tight ? Joint.TIGHT : Joint.LOOSE, pastType(text, value), found);
            }
        }
        if (text.startsWith(">", end) && text.startsWith("<", start - 1) && !text.startsWith(" ", end + 1)) {
            return value(text, name, kind, Joint.TIGHT, end + 1, found);
        }
        if (name.startsWith("-") && closed == end && at > end) {
            return value(text, name, kind, Joint.FLAG, at, found);
        }
        if (at > closed) {
            int value = text.startsWith("is ", at) || text.startsWith("to ", at) ? at + 3 : at;
            boolean introduced = value > at || text.startsWith("'", at) || name.contains("_");
            return introduced ? value(text, name, kind, Joint.PROSE, value, found) : end;
        }
        return end;
    }

    /** Steps over the type in {@code password: str = "…"}, and the bold marks in {@code **password:** …}. */
    private static int pastType(String text, int from) {
        if (text.startsWith("** ", from)) {
            return from + 3;
        }
        int at = from;
        while (at < text.length() && at - from < MAX_NAME && isNamePart(text.charAt(at))) {
            at++;
        }
        return at > from && (text.startsWith(" = \"", at) || text.startsWith(" = '", at)) ? at + 3 : from;
    }

    private static @Nullable Kind kind(String name) {
        List<String> words = words(name);
        if (words.isEmpty() || ABOUT_A_SECRET.contains(words.getLast())) {
            return null;
        }
        String joined = String.join("", words);
        String last = words.getLast();
        if (PASSWORD_ENDINGS.stream().anyMatch(joined::endsWith)) {
            return Kind.PASSWORD;
        }
        boolean variable = words.size() > 1 && name.equals(name.toUpperCase(Locale.ROOT));
        if (last.equals("pass") || last.equals("pwd")) {
            return variable ? Kind.PASSWORD : name.equals("PASS") ? null : Kind.KEY;
        }
        if (KEY_ENDINGS.stream().anyMatch(joined::endsWith) || (variable && words.contains("secret"))) {
            return Kind.KEY;
        }
        if (variable && words.contains("password")) {
            return Kind.PASSWORD;
        }
        boolean perhaps = last.equals("auth") || (variable && (last.equals("key") || words.contains("token")));
        return perhaps ? Kind.PERHAPS_KEY : null;
    }

    private static List<String> words(String name) {
        List<String> words = new ArrayList<>();
        int start = 0;
        for (int i = 0; i <= name.length(); i++) {
            boolean letter = i < name.length() && Character.isLetter(name.charAt(i));
            boolean hump = letter
                    && i > 0
                    && Character.isUpperCase(name.charAt(i))
                    && Character.isLowerCase(name.charAt(i - 1));
            if (!letter || hump) {
                if (i > start) {
                    words.add(name.substring(start, i).toLowerCase(Locale.ROOT));
                }
                start = letter ? i : i + 1;
            }
        }
        return words;
    }

    private static int value(String text, String name, Kind kind, Joint joint, int from, List<Span> found) {
        int limit = Math.min(text.length(), from + MAX_VALUE);
        String quote = quoteAt(text, from);
        int start = from + quote.length();
        int end = start;
        if (quote.isEmpty()) {
            while (end < limit && !endsBareValue(text, end)) {
                end++;
            }
            while (end > start && ".:)]}".indexOf(text.charAt(end - 1)) >= 0) {
                end--;
            }
        } else {
            while (end < limit && text.charAt(end) != '\n' && !text.startsWith(quote, end)) {
                end += text.charAt(end) == '\\' && end + 1 < limit ? 2 : 1;
            }
            if (!text.startsWith(quote, end)) {
                // The quote closed a string that held the name, as in print("token: " + token).
                return Math.max(from, end - MAX_NAME);
            }
        }
        String value = text.substring(start, end);
        boolean secret = !Values.isPlaceholder(value)
                && (quote.isEmpty()
                        ? isBareSecret(name, kind, joint, value, endsLine(text, end))
                        : isQuotedSecret(kind, joint, value));
        if (secret) {
            found.add(new Span(start, end, Redactor.MARK));
            return end;
        }
        // A short value may itself hold a name; a long one is not read again.
        return Math.max(from, end - MAX_NAME);
    }

    private static boolean isQuotedSecret(Kind kind, Joint joint, String value) {
        if (" ,)+".indexOf(value.charAt(0)) >= 0 || isPath(value)) {
            return false;
        }
        return switch (kind) {
            case PASSWORD ->
                joint == Joint.PROSE
                        ? !value.contains(" ")
                        : !value.equalsIgnoreCase("password") && !KEYWORDS.contains(value.toLowerCase(Locale.ROOT));
            case KEY ->
                !value.contains(" ")
                        && (joint == Joint.PROSE
                                ? Values.hasRandomRun(value)
                                : Values.looksRandom(value) || (value.length() >= 12 && !isConstant(value)));
            case PERHAPS_KEY -> !value.contains(" ") && Values.hasRandomRun(value);
        };
    }

    private static boolean isBareSecret(String name, Kind kind, Joint joint, String value, boolean endsLine) {
        if (value.length() < 3
                || isExpression(value)
                || isPath(value)
                || KEYWORDS.contains(value.toLowerCase(Locale.ROOT))) {
            return false;
        }
        boolean variable = joint == Joint.TIGHT && name.equals(name.toUpperCase(Locale.ROOT));
        boolean argument = name.startsWith("-") && joint == Joint.TIGHT;
        boolean wordy = Values.isName(value) && !Values.hasDigit(value);
        if (wordy && !variable && kind(value) != null) {
            return false;
        }
        return switch (kind) {
            case PASSWORD ->
                switch (joint) {
                    case TIGHT ->
                        variable || argument || !wordy || (endsLine && !value.contains(".")) || isPlainWord(value);
                    case FLAG -> !wordy || endsLine || value.length() > 8;
                    case LOOSE -> !wordy || (endsLine && isPlainWord(value));
                    case PROSE -> Values.hasDigit(value) && value.length() >= 6;
                };
            case KEY ->
                switch (joint) {
                    case TIGHT ->
                        (variable || argument) ? (value.length() >= 6 && Values.hasLetter(value)) : isRandom(value);
                    case FLAG, LOOSE -> isRandom(value);
                    case PROSE -> Values.hasDigit(value) && Values.hasRandomRun(value);
                };
            case PERHAPS_KEY -> joint != Joint.PROSE && Values.hasDigit(value) && Values.hasRandomRun(value);
        };
    }

    private static boolean isRandom(String value) {
        boolean reference = Values.isName(value) && (value.contains(".") || !Values.hasDigit(value));
        return reference ? Values.hasDigit(value) && Values.hasRandomRun(value) : Values.looksRandom(value);
    }

    private static boolean isPlainWord(String value) {
        return value.length() >= 6 && value.chars().allMatch(Character::isLowerCase);
    }

    private static boolean isConstant(String value) {
        return Values.isName(value) && value.equals(value.toUpperCase(Locale.ROOT));
    }

    private static boolean isExpression(String value) {
        if ("&*!-([{|>:".indexOf(value.charAt(0)) >= 0) {
            return !Values.hasRandomRun(value);
        }
        int end = 0;
        while (end < value.length() && (isNamePart(value.charAt(end)) || ".:?!".indexOf(value.charAt(end)) >= 0)) {
            end++;
        }
        return end < value.length() && "([{<".indexOf(value.charAt(end)) >= 0;
    }

    private static boolean isPath(String value) {
        return value.startsWith("~/")
                || value.startsWith("./")
                || value.startsWith("../")
                || (value.startsWith("http") && value.contains("://"))
                || (value.startsWith("/") && !Values.hasRandomRun(value));
    }

    private static String quoteAt(String text, int at) {
        if (text.startsWith("\\\"", at)) {
            return "\\\"";
        }
        return at < text.length() && "\"'`".indexOf(text.charAt(at)) >= 0 ? text.substring(at, at + 1) : "";
    }

    private static boolean endsBareValue(String text, int at) {
        char c = text.charAt(at);
        if (c == '&') {
            // It parts the parameters of a URL, and is otherwise common in passwords.
            int next = at + 1;
            while (next < text.length() && next - at < MAX_NAME && isNamePart(text.charAt(next))) {
                next++;
            }
            return text.startsWith("=", next) || text.startsWith("&", next);
        }
        return Character.isWhitespace(c)
                || "\"'`,;".indexOf(c) >= 0
                || text.startsWith("</", at)
                || text.startsWith("\\n", at);
    }

    private static boolean endsLine(String text, int from) {
        int at = skip(text, from, " \t\r");
        return at == text.length() || text.charAt(at) == '\n' || text.startsWith("--", at);
    }

    private static int skip(String text, int from, String characters) {
        int at = from;
        while (at < text.length() && at - from < MAX_NAME && characters.indexOf(text.charAt(at)) >= 0) {
            at++;
        }
        return at;
    }

    private static boolean isNamePart(char c) {
        return c < 128 && (Character.isLetterOrDigit(c) || c == '_' || c == '-');
    }
}
