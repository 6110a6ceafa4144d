package rekal.search.rank;

import java.util.Locale;

/** What a session's score is the sum of. docs/search.md defines each. */
public enum Signal {
    WORDS,
    PAIRS,
    MEANING,
    SESSION,
    TITLE,
    LENGTH,
    DATE,
    EXACT;

    /** The name in output. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
