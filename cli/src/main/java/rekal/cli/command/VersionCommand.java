package rekal.cli.command;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import rekal.capture.json.Json;
import rekal.capture.ledger.Ledger;
import rekal.capture.store.SafeFiles;
import rekal.cli.output.Console;

@Command(description = "Show rekal's version.", footer = "  rekal version")
final class VersionCommand extends Action {
    @Option(names = "--json", description = "Print the version and the ledger's format as JSON.")
    boolean json;

    @Override
    int run(Invocation invocation, Console console) {
        String version = version();
        if (json) {
            console.json(Json.object("version", version, "ledger_format", Ledger.FORMAT));
        } else {
            console.print("rekal " + version);
        }
        return DONE;
    }

    static String version() {
        return SafeFiles.resource(VersionCommand.class, "version.txt").strip();
    }
}
