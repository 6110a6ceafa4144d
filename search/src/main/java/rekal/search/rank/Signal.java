package rekal.search.rank;

import static org.apiguardian.api.API.Status.STABLE;

import java.util.Locale;
import org.apiguardian.api.API;

/** What a session's score is the sum of. docs/search.md defines each. */
@API(status = STABLE)
public enum Signal {
    WORDS,
    PAIRS,
    MEANING,
    NOTE,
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
