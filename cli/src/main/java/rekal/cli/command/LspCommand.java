package rekal.cli.command;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import rekal.cli.client.WorkerClient;
import rekal.cli.lsp.EditorServer;
import rekal.cli.lsp.Workspace;
import rekal.cli.output.Console;

@Command(
        description = {
            "Serve reasons to an editor, as a language server.",
            "It speaks on stdin and stdout. A hover gives a line's reasons, and a code lens names the session of each block."
        },
        footer = "  rekal lsp")
final class LspCommand extends Action {
    /** Accepted and ignored, since editors pass it to every server. */
    @Option(names = "--stdio", hidden = true)
    boolean stdio;

    /** The protocol's way to name the editor's process, so that the server ends with it. */
    @Option(names = "--clientProcessId", paramLabel = "PID", hidden = true)
    @Nullable
    Long editorProcess;

    @Override
    int run(Invocation invocation, Console console) {
        WorkerClient.wake(invocation.environment());
        boolean orderly = EditorServer.serve(
                VersionCommand.version(),
                new Workspace(invocation.environment(), invocation.commands()),
                editorProcess,
                invocation.in(),
                invocation.out());
        return orderly ? DONE : NOTHING;
    }
}
