package rekal.cli.command;

import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import rekal.capture.RekalException;
import rekal.cli.output.Console;

/** A command whose options have been filled in. */
@Command(
        sortOptions = false,
        abbreviateSynopsis = true,
        separator = " ",
        optionListHeading = "%n",
        footerHeading = "%nExamples:%n")
abstract class Action {
    static final int DONE = 0;
    /** Nothing was found, or a check failed. */
    static final int NOTHING = 1;
    /** Wrong usage, or an error. */
    static final int ERROR = 2;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    /** Fills in the options, if they are of the usual few that need no parser. If not, it changes nothing. */
    boolean takeIfPlain(List<String> arguments) {
        return false;
    }

    /** Returns the exit code. */
    abstract int run(Invocation invocation, Console console);

    static int atLeast(int least, int value, String option) {
        if (value < least) {
            throw new RekalException(option + " must be " + least + " or more.");
        }
        return value;
    }
}
