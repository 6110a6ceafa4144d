package rekal.capture.redact;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Judges whether a value could be a secret. */
final class Values {
    private static final List<String> PLACEHOLDER_OPENINGS = List.of(
            "${",
            "$(",
            "{{",
            "<",
            "%s",
            "%v",
            "%q",
            "%(",
            "#{",
            "\\(",
            "...",
            "…",
            "[redacted",
            "redacted",
            "your_",
            "your-",
            "xxx",
            "***");

    private static final Set<String> VOCABULARY = Set.of(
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
            "secretstring",
            "varchar",
            "await",
            "new",
            "stdin",
            "parameter",
            "argument",
            "option",
            "flag",
            "header",
            "headers",
            "scheme",
            "tokens",
            "authentication");
    /** Names that have a digit in them, which is otherwise the mark of a password. */
    private static final Pattern TECHNICAL = Pattern.compile(
            "(?i)(?:argon2|base32|base64|sha-?\\d{1,3}|md5|utf-?8|pbkdf2|oauth2|aes-?\\d{3})[a-z_-]{0,20}");

    private Values() {}

    /** Whether a value is a word that is said about secrets, such as a type or an algorithm. */
    static boolean isVocabulary(String value) {
        return VOCABULARY.contains(value.toLowerCase(Locale.ROOT))
                || TECHNICAL.matcher(value).matches();
    }

    /** Whether a value only stands for a secret, as {@code $TOKEN} and {@code <password>} do. */
    static boolean isPlaceholder(String value) {
        String bare = value.startsWith("\"") || value.startsWith("'") ? value.substring(1) : value;
        String lower = bare.toLowerCase(Locale.ROOT);
        if (PLACEHOLDER_OPENINGS.stream().anyMatch(lower::startsWith)) {
            return true;
        }
        if (bare.startsWith("$")) {
            String name = bare.substring(1).replace("\"", "");
            return isName(name) && (name.equals(name.toUpperCase(Locale.ROOT)) || !hasDigit(name));
        }
        return bare.isBlank() || (bare.startsWith("{") && bare.contains("}"));
    }

    /** Whether a value is unlike a word or a name. */
    static boolean looksRandom(String value) {
        return (hasDigit(value) && value.length() >= 8 && hasLetter(value)) || hasRandomRun(value);
    }

    /** Whether a value has a long run of letters and digits that words would not make. */
    static boolean hasRandomRun(String value) {
        int length = 0;
        int changes = 0;
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            if (!Character.isLetterOrDigit(c)) {
                length = 0;
                changes = 0;
                continue;
            }
            if (length > 0 && Character.getType(c) != Character.getType(value.charAt(i - 1))) {
                changes += Character.isDigit(c) ? 4 : 1;
            }
            length++;
            if (length >= 24 || (length >= 12 && changes * 2 > length)) {
                return true;
            }
        }
        return false;
    }

    /** Whether a value could be an identifier, or a chain of them. */
    static boolean isName(String value) {
        return !value.isEmpty()
                && !Character.isDigit(value.charAt(0))
                && value.chars().allMatch(c -> Character.isLetterOrDigit(c) || c == '_' || c == '.');
    }

    static boolean hasDigit(String value) {
        return value.chars().anyMatch(Character::isDigit);
    }

    static boolean hasLetter(String value) {
        return value.chars().anyMatch(Character::isLetter);
    }
}
