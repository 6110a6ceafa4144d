package rekal.capture.redact;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a name such as {@code DB_PASSWORD} or {@code apiKey} promises of its value. */
enum SecretName {
    PASSWORD,
    KEY,
    /** Often something harmless, so only a value that is plainly random counts. */
    PERHAPS_KEY;

    private static final List<String> PASSWORD_ENDINGS = DataTable.words("password-ending");
    private static final List<String> KEY_ENDINGS = DataTable.words("key-ending");
    private static final Set<String> ABOUT_A_SECRET = Set.copyOf(DataTable.words("about"));
    private static final Set<String> HARMLESS_KEYS = Set.copyOf(DataTable.words("harmless"));

    /** Null for a name that promises no secret. */
    static @Nullable SecretName of(String name) {
        List<String> words = words(name);
        if (words.isEmpty() || ABOUT_A_SECRET.contains(words.getLast())) {
            return null;
        }
        String joined = String.join("", words);
        String last = words.getLast();
        boolean variable = words.size() > 1 && name.equals(name.toUpperCase(Locale.ROOT));
        if (endsWithAny(joined, PASSWORD_ENDINGS) || (variable && words.contains("password"))) {
            return PASSWORD;
        }
        if (last.equals("pass") || last.equals("pwd") || last.equals("pw")) {
            if (variable) {
                return PASSWORD;
            }
            return name.equals("PASS") ? null : KEY;
        }
        if (endsWithAny(joined, KEY_ENDINGS) || (variable && words.contains("secret"))) {
            return KEY;
        }
        boolean someKey =
                last.equals("key") && words.size() > 1 && !HARMLESS_KEYS.contains(words.get(words.size() - 2));
        return someKey || last.equals("auth") || last.equals("authorization") || (variable && words.contains("token"))
                ? PERHAPS_KEY
                : null;
    }

    private static boolean endsWithAny(String text, List<String> endings) {
        for (String ending : endings) {
            if (text.endsWith(ending)) {
                return true;
            }
        }
        return false;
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
}
