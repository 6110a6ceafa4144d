package rekal.capture.policy;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a policy says, without its comments and its spelling.
 *
 * @param values by the names in {@link #SINGLE}
 */
public record Policy(Map<String, String> values, List<String> redactions) {
    public static final String FILE = ".rekalconfig";
    public static final String ACCEPT = "rekal init --accept-policy";

    public static final String REMOTE = "remote";
    public static final String SHARE = "share";
    public static final String RECALL = "recall";
    public static final String KEEP = "keep";
    public static final String REDACT = "redact";

    /** The keys that have one value. Each stands for the setting of that name in the section {@code rekal}. */
    public static final List<String> SINGLE = List.of(REMOTE, SHARE, RECALL, KEEP);

    public static final Policy EMPTY = new Policy(Map.of(), List.of());

    public Policy {
        values = Map.copyOf(values);
        redactions = List.copyOf(redactions);
    }

    public Optional<String> value(String key) {
        return Optional.ofNullable(values.get(key));
    }
}
