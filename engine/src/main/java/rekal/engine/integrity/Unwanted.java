package rekal.engine.integrity;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.redact.Redactor;

/** What is to be forgotten. */
public sealed interface Unwanted {
    /** A session with its subagents, or one of its turns. {@code name} is any unique prefix of its id. */
    record Session(String name, @Nullable Integer turn) implements Unwanted {
        public Session {
            if (name.isBlank()) {
                throw new RekalException("the session's name is empty.");
            }
        }
    }

    /** A text, wherever it occurs. */
    record Secret(String text) implements Unwanted {
        private static final int SHORTEST = 4;

        public Secret {
            if (text.strip().length() < SHORTEST
                    || Stream.of(Redactor.MARK, Redactor.FORGOTTEN).anyMatch(mark -> mark.contains(text))) {
                throw new RekalException("give the secret on stdin, at least " + SHORTEST + " characters of it.");
            }
        }

        @Override
        public String toString() {
            return "Secret";
        }
    }

    /** Whatever today's redaction and readers would have kept out. */
    record Patterns() implements Unwanted {}
}
