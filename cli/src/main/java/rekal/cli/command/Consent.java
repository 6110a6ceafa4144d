package rekal.cli.command;

import picocli.CommandLine.Option;
import rekal.capture.RekalException;
import rekal.cli.output.Console;

/** The option of a command that asks first. */
final class Consent {
    /** The input ended before an answer. */
    static final class Unanswered extends RekalException {
        Unanswered() {
            super("there was no answer, so nothing was changed. Add --yes to go on without being asked.");
        }
    }

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask.")
    boolean yes;

    /** Says that nothing was changed, if the answer is no. */
    boolean isGiven(Console console, String question) {
        boolean given = yes || console.confirm(question).orElseThrow(Unanswered::new);
        if (!given) {
            console.note("nothing was changed.");
        }
        return given;
    }
}
