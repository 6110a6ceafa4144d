package rekal.engine.integrity;

import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.ledger.SessionAuthors;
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

    /** All that was said up to a moment, or in one author's sessions, or both. */
    record Talk(@Nullable Instant until, @Nullable String author) implements Unwanted {
        public Talk {
            if (until == null && author == null) {
                throw new IllegalArgumentException("neither a time nor an author");
            }
            if (author != null && SessionAuthors.addressOf(author).isEmpty()) {
                throw new RekalException("the author's address is empty.");
            }
        }
    }

    /** A text, wherever it occurs. */
    record Secret(String text) implements Unwanted {
        private static final int SHORTEST = 4;

        public Secret {
            if (text.strip().length() < SHORTEST
                    || Stream.of(Redactor.MARK, Redactor.FORGOTTEN, Redactor.EXPIRED, Redactor.NOT_SHARED)
                            .anyMatch(mark -> mark.contains(text))) {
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
