package rekal.capture.session;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Locale;
import org.apiguardian.api.API;

/** How a tool call ended. */
@API(status = INTERNAL)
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
