package rekal.capture.ledger;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rekal.capture.session.Outcome;

/**
 * What is known of a tool call beside its path or command.
 *
 * @param outcome null if the agent recorded none
 * @param cut whether the command went on beyond what is kept of it
 * @param errors the lines of its output that say what went wrong
 */
public record CallDetail(@Nullable Outcome outcome, boolean cut, List<String> errors) {
    public static final CallDetail NONE = new CallDetail(null, false, List.of());
}
