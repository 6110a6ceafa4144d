package rekal.search.check;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import rekal.search.why.Reason;

/**
 * Something on record that a change goes against, or should take into account.
 *
 * @param line in the changed file, from 1. In a deleted file, the number that it had
 * @param code the line that is taken out, put back or touched
 * @param commit the one that wrote the lines or, if they are brought back, removed them. Null if there is none
 * @param shares what each feature added to its score, by the feature's name, the largest first
 * @param reversal where the conversation behind the change shows that it knew. Then it is a decision, and no warning
 */
public record Finding(
        Kind kind,
        String path,
        int line,
        String code,
        Reason reason,
        @Nullable String commit,
        Map<String, Double> shares,
        @Nullable Reason reversal) {

    /** How a change meets the record. */
    public enum Kind {
        /** It adds what a commit removed for a reason, or what was turned down. */
        BRINGS_BACK,
        /** It removes or alters lines that have a reason. */
        UNDOES,
        /** It touches code with a loose end. */
        OPEN;

        /** The name in output. */
        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** With a change made to all of its words, such as redaction. */
    public Finding rewritten(UnaryOperator<String> change) {
        return new Finding(
                kind,
                path,
                line,
                change.apply(code),
                rewritten(reason, change),
                commit,
                shares,
                reversal == null ? null : rewritten(reversal, change));
    }

    private static Reason rewritten(Reason reason, UnaryOperator<String> change) {
        return new Reason(
                change.apply(reason.text()),
                reason.kind(),
                reason.role(),
                reason.author(),
                reason.place(),
                reason.time(),
                reason.commit(),
                false,
                List.of(),
                Map.of(),
                reason.standing(),
                reason.note());
    }
}
