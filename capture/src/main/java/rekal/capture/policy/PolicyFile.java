package rekal.capture.policy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The policy's file, as the main branch has it.
 *
 * @param branch that branch's short name; empty if the clone lacks it
 * @param ignored the keys that no policy may set
 * @param faults why it cannot be accepted, each as a sentence
 */
public record PolicyFile(String branch, Policy policy, List<String> ignored, List<String> faults) {
    private static final String SECTION = "rekal.";

    public static PolicyFile unreadable(String branch, String fault) {
        return new PolicyFile(branch, Policy.EMPTY, List.of(), List.of(fault));
    }

    /** From the entries that {@code git config -z --list} prints: a key, and unless that stands alone a line end and its value. */
    public static PolicyFile of(String branch, List<String> entries) {
        Map<String, String> values = new HashMap<>();
        Set<String> redactions = new LinkedHashSet<>();
        Set<String> ignored = new LinkedHashSet<>();
        List<String> faults = new ArrayList<>();
        for (String entry : entries) {
            String[] pair = entry.split("\n", 2);
            // A key with no section can mean nothing else.
            String key = pair[0].startsWith(SECTION) ? pair[0].substring(SECTION.length()) : pair[0];
            String bare = key.equals(Policy.SHARE) ? "true" : "";
            String value = pair.length > 1 ? pair[1] : bare;
            if (!key.equals(Policy.REDACT) && !Policy.SINGLE.contains(key)) {
                ignored.add(pair[0]);
            } else if (value.isBlank()) {
                faults.add(key + " has no value. Put one that starts with # or ; in double quotes.");
            } else if (value.contains("\uFFFD")) {
                faults.add(key + " has a character that is not UTF-8. Save the file as UTF-8.");
            } else if (key.equals(Policy.REDACT)) {
                // git reads \b as a backspace, where a pattern means the edge of a word.
                redactions.add(value.replace("\b", "\\b"));
            } else {
                Spelling.normal(key, value.strip())
                        .ifPresentOrElse(
                                normal -> values.put(key, normal),
                                () -> faults.add(key + " is " + Quoted.of(value) + ". Set it to "
                                        + Spelling.choices(key) + "."));
            }
        }
        return new PolicyFile(
                branch, new Policy(values, List.copyOf(redactions)), List.copyOf(ignored), List.copyOf(faults));
    }

    /** Whether it has faults, and nothing could be made of it. */
    public boolean isUnreadable() {
        return !faults.isEmpty() && policy.equals(Policy.EMPTY);
    }

    public PolicyFile withRedactions(List<String> patterns) {
        return new PolicyFile(branch, new Policy(policy.values(), patterns), ignored, faults);
    }

    public PolicyFile withFault(String fault) {
        return new PolicyFile(
                branch,
                policy,
                ignored,
                Stream.concat(faults.stream(), Stream.of(fault)).toList());
    }

    /** As messages name it. */
    public String label() {
        return branch.isEmpty() ? Policy.FILE : Policy.FILE + " on " + Quoted.plain(branch);
    }
}
