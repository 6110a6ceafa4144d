package rekal.search;

import static org.apiguardian.api.API.Status.STABLE;

import java.util.Locale;
import org.apiguardian.api.API;

/** Which signals rank a search. */
@API(status = STABLE)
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
