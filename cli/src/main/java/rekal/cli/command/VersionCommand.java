package rekal.cli.command;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import rekal.capture.ledger.Ledger;
import rekal.capture.text.Resources;
import rekal.cli.output.Console;

@Command(description = "Show rekal's version.", footer = "  rekal version")
final class VersionCommand extends Action {
    @Option(names = "--json", description = "Print the version and the ledger's format as JSON.")
    boolean json;

    private record View(String version, int ledgerFormat) {}

    @Override
    int run(Invocation invocation, Console console) {
        String version = version();
        if (json) {
            console.json(new View(version, Ledger.FORMAT));
        } else {
            console.print("rekal " + version);
        }
        return DONE;
    }

    static String version() {
        return Resources.text(VersionCommand.class, "version.txt").strip();
    }
}
