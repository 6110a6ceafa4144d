package rekal.cli.command;

import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.cli.output.Console;
import rekal.cli.ui.PageServer;
import rekal.engine.Background;
import rekal.engine.core.Engine;

@Command(
        description = {
            "Browse it all in a local page: search, conversations, files, a timeline and the report.",
            "The page only reads, and is reached from this machine alone, with a token that is new at each run."
        },
        footer = {"  rekal ui", "  rekal ui --no-open --port 7411"})
final class UiCommand extends Action {
    private static final int LAST_PORT = 65_535;

    @Option(names = "--port", paramLabel = "N", description = "The port (default: any that is free).")
    int port;

    @Option(names = "--no-open", description = "Print the address, and open no browser.")
    boolean noOpen;

    @Option(names = "--json", description = "Print the address as JSON.")
    boolean json;

    private record View(String url) {}

    @Override
    int run(Invocation invocation, Console console) {
        if (port < 0 || port > LAST_PORT) {
            throw new RekalException("--port is a number up to " + LAST_PORT + ".");
        }
        try (Engine engine = invocation.open()) {
            engine.requireLedger();
            try (PageServer server = new PageServer(engine, console.zone(), port)) {
                if (json) {
                    console.json(new View(server.address()));
                } else {
                    console.print(server.address());
                }
                console.note("Ctrl-C ends the page.");
                if (!noOpen && !open(server.address(), invocation.environment())) {
                    console.note("found no browser to start. Open the address yourself.");
                }
                new Background(engine).warmUp();
                Thread.sleep(Long.MAX_VALUE);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        return DONE;
    }

    private static boolean open(String address, Environment environment) {
        try {
            new ProcessBuilder(
                            environment
                                    .variable("BROWSER")
                                    .orElse(System.getProperty("os.name").startsWith("Mac") ? "open" : "xdg-open"),
                            address)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            return true;
        } catch (IOException _) {
            return false;
        }
    }
}
