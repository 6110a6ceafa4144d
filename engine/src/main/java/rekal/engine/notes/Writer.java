package rekal.engine.notes;

import rekal.capture.RekalException;

/** A program that reads a prompt and prints a model's reply. */
public interface Writer {
    /** What the ledger records as the writer of its notes. It holds no secret and no path. */
    String name();

    /** Throws a {@link RekalException} if it fails, or takes too long. An interrupt ends the program. */
    String answer(String prompt);
}
