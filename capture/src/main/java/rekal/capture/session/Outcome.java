package rekal.capture.session;

import java.util.Locale;

/** How a tool call ended. */
public enum Outcome {
    OK,
    ERROR,
    /** A person or a permission rule stopped it. */
    REFUSED;

    /** The name in the ledger and in output. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
