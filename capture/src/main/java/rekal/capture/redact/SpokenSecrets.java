package rekal.capture.redact;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds a secret that a sentence names, in any language of {@code secret-names.tsv}: "пароль: …", "密码是…", "the password for the
 * database is …". The further the value stands from the name, the more it must look like a secret.
 *
 * <p>Each search reads a bounded stretch after one name, which keeps the whole linear.
 */
final class SpokenSecrets {
    /** A word for a password, or else for a key. */
    record Name(String word, boolean password) {}

    static final List<Name> NAMES = Stream.of(true, false)
            .flatMap(password -> DataTable.words(password ? "password" : "key").stream()
                    .flatMap(word -> Stream.of(word, Normalizer.normalize(word, Normalizer.Form.NFD)))
                    .distinct()
                    .map(word -> new Name(word, password)))
            .toList();

    private static final List<String> COPULAS = DataTable.words("is");
    private static final String SIGNS = ":=：＝";
    private static final String DASHES = "-–—";
    private static final String BLANKS = " \t\u00A0\u202F\u3000\u200E\u200F";
    private static final String OPENING_QUOTES = "\"'`«„“‘「『";
    private static final String CLOSING_QUOTES = "\"'`»“”’」』";
    private static final String CLAUSE_ENDS = ".,;!?()[]{}<>|\n。，；！？";
    private static final char LATIN_END = 0x250;
    private static final int MAX_ENDING = 4;
    private static final int MAX_QUALIFIER = 40;
    private static final int MAX_VALUE = 200;
    private static final int SHORTEST = 6;

    /** So long a name is not the tail of another word by chance, and may end a compound. */
    private static final int COMPOUNDING = 8;

    /** A path, a file, a call, a version, a time or an assignment: what follows a name in prose about code. */
    private static final Pattern CODE = Pattern.compile(
            ".*[(/<\\[{].*|.*\\.[a-z]{1,5}(?::[\\d:-]+)?|v?\\d[\\d.:-]*[a-zA-Z]{0,5}|[a-zA-Z]+\\d?(?:[-_.][a-zA-Z]+\\d?)+|\\d+-\\p{L}+|[\\p{L}’]+=.+");

    private final String text;
    private final Name name;

    SpokenSecrets(String text, Name name) {
        this.text = text;
        this.name = name;
    }

    /** Looks at what follows the name, which starts at {@code start}. */
    void find(int start, List<Span> found) {
        int end = start + name.word().length();
        boolean latin = name.word().charAt(0) < LATIN_END;
        if (latin
                && name.word().length() < COMPOUNDING
                && isWordPart(start - 1)
                && !Character.isUpperCase(text.charAt(start))) {
            return;
        }
        // A variable's use, as in "-p$PASSWORD backup.7z".
        if (is(start - 1, "$")) {
            return;
        }
        int stem = end;
        while (isWordPart(end) && !isUnspaced(end) && !isUnspaced(stem - 1)) {
            if (++end - stem > MAX_ENDING) {
                return;
            }
        }
        int next = skip(end, BLANKS + "\"'`*]");
        if (is(next, "|") && name.password()) {
            // The next cell of a table.
            value(next + 1, false, found);
            return;
        }
        if (is(next, ":：") && name.password() && is(skip(next + 1, BLANKS + "*\r"), "\n")) {
            value(skip(next + 1, BLANKS + "*\r\n"), false, found);
            return;
        }
        if (is(next, SIGNS)) {
            // An identifier before a plain sign is code, which NamedSecrets knows better.
            boolean identifier = text.charAt(next) < 128
                    && SecretName.of(name.word()) != null
                    && !name.word().contains(" ")
                    && (end == stem || !name.password());
            if (!identifier && !is(next + 1, ":=")) {
                value(next + 1, true, found);
            }
            return;
        }
        int joint = afterJoint(end, name.password() ? MAX_QUALIFIER : next - end + 1);
        boolean adjacent = name.password() && (next > end || isUnspaced(stem - 1));
        if (!(adjacent && value(end, false, found))
                && !(joint > 0 && value(joint, false, found))
                && adjacent
                && !latin) {
            // Such a language may need no verb, and a word in Latin letters stands out in it.
            int at = end;
            while (at < end + MAX_QUALIFIER && (is(at, BLANKS) || (isWordPart(at) && text.charAt(at) >= LATIN_END))) {
                at++;
            }
            value(at, false, found);
        }
    }

    /** The end of the first sign, dash or copula within reach and within the clause; -1 if there is none. */
    private int afterJoint(int from, int reach) {
        for (int at = from; at < Math.min(text.length(), from + reach) && !is(at, CLAUSE_ENDS); at++) {
            if (is(at, SIGNS) || (is(at, DASHES) && is(at - 1, BLANKS) && is(at + 1, BLANKS))) {
                return at + 1;
            }
            if (is(at - 1, BLANKS) || isUnspaced(at)) {
                for (String copula : COPULAS) {
                    int after = at + copula.length();
                    if (text.regionMatches(true, at, copula, 0, copula.length())
                            && (isUnspaced(at) || is(after, BLANKS + SIGNS))) {
                        return skip(after, BLANKS + SIGNS);
                    }
                }
            }
        }
        return -1;
    }

    /** Returns whether there is a secret. */
    private boolean value(int from, boolean direct, List<Span> found) {
        int start = skip(from, BLANKS);
        start = text.startsWith("**", start) ? skip(start + 2, BLANKS) : start;
        int quote = start < text.length() ? OPENING_QUOTES.indexOf(text.charAt(start)) : -1;
        start = quote < 0 ? start : skip(start + 1, "\u00A0\u202F");
        int end = start;
        while (end < Math.min(text.length(), start + MAX_VALUE)
                && text.charAt(end) != '\n'
                && (quote < 0 ? !endsBareValue(end) : text.charAt(end) != CLOSING_QUOTES.charAt(quote))) {
            end++;
        }
        if (quote >= 0 && !is(end, CLOSING_QUOTES)) {
            return false;
        }
        while (quote < 0
                && end > start
                && (is(end - 1, ".,;:)]}") || (text.startsWith("**", end - 2) && end - 2 > start))) {
            end -= is(end - 1, "*") ? 2 : 1;
        }
        String value = text.substring(start, end).strip();
        int after = skip(end, BLANKS + "\r");
        boolean secret = value.length() >= 4
                && !Values.isPlaceholder(value)
                && !Values.isVocabulary(value)
                && (direct
                        ? followsSign(value, quote >= 0, after == text.length() || is(after, "\n"))
                        : standsOut(value));
        if (secret) {
            found.add(new Span(start, end, Redactor.MARK));
        }
        return secret;
    }

    private boolean followsSign(String value, boolean quoted, boolean endsLine) {
        if (!name.password()) {
            return Values.looksRandom(value)
                    && !value.contains(" ")
                    && (!CODE.matcher(value).matches() || Values.hasRandomRun(value));
        }
        String lower = value.toLowerCase(Locale.ROOT);
        // A translation of the name, or a variable that is called so.
        if (!Values.hasDigit(value)
                && NAMES.stream().anyMatch(other -> other.password() && lower.contains(other.word()))) {
            return false;
        }
        if (quoted) {
            return true;
        }
        boolean call = value.matches("[\\w.]+[(\\[].*") || value.startsWith("/") || value.startsWith("~/");
        boolean word = value.codePoints()
                .allMatch(c -> Character.isLetter(c)
                        || Character.getType(c) == Character.NON_SPACING_MARK
                        || c == '-'
                        || c == '.'
                        || c == '_');
        return !call
                && (!word
                        || (endsLine
                                && value.length() >= SHORTEST
                                && value.chars().allMatch(c -> c < 128 && c != '.')));
    }

    private boolean standsOut(String value) {
        if (!name.password()) {
            return Values.hasDigit(value)
                    && Values.hasRandomRun(value)
                    && !CODE.matcher(value).matches();
        }
        boolean pin = value.matches("\\d{6,}");
        return pin
                || (value.length() >= SHORTEST
                        && !value.contains(" ")
                        && Values.hasLetter(value)
                        && Values.hasDigit(value)
                        && !CODE.matcher(value).matches());
    }

    private boolean endsBareValue(int at) {
        char c = text.charAt(at);
        return Character.isWhitespace(c)
                || is(at, BLANKS + "\"'`,;，。；、：＝）！？،")
                || isUnspaced(at)
                || text.startsWith("\\n", at);
    }

    /** Whether a character is of a script that puts no space between a word and the next, or its particle. */
    private boolean isUnspaced(int at) {
        return at < text.length()
                && text.charAt(at) >= '\u0E00'
                && switch (Character.UnicodeScript.of(text.charAt(at))) {
                    case HAN, HIRAGANA, KATAKANA, HANGUL, THAI -> true;
                    default -> is(at, "ーﾞ");
                };
    }

    private boolean isWordPart(int at) {
        return at >= 0
                && at < text.length()
                && (Character.isLetter(text.charAt(at))
                        || Character.getType(text.charAt(at)) == Character.NON_SPACING_MARK);
    }

    private boolean is(int at, String characters) {
        return at >= 0 && at < text.length() && characters.indexOf(text.charAt(at)) >= 0;
    }

    private int skip(int from, String characters) {
        int at = from;
        while (at - from < MAX_QUALIFIER && is(at, characters)) {
            at++;
        }
        return at;
    }
}
