package rekal.search;

import java.util.Locale;

/** Which signals rank a search. */
public enum Mode {
    /** Words and meaning together. */
    HYBRID,
    KEYWORD,
    SEMANTIC;

    /** The name in output. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
