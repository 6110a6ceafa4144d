package rekal.capture.session;

import static org.apiguardian.api.API.Status.STABLE;

import java.util.Locale;
import org.apiguardian.api.API;

/** Whose words a turn holds. */
@API(status = STABLE)
public enum Role {
    /** Typed by a person. */
    HUMAN,
    /** Written by an agent, which includes its instructions to a subagent. */
    ASSISTANT,
    /** A plan, as proposed or as handed over in a prompt. */
    PLAN,
    /** What an agent wrote down when it compacted its context. */
    SUMMARY;

    /** The name in the ledger and in output. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public static Role of(String label) {
        return valueOf(label.toUpperCase(Locale.ROOT));
    }
}
