package rekal.cli.command;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rekal.cli.output.Console;
import rekal.cli.output.Text;
import rekal.engine.core.Engine;
import rekal.engine.resume.Handover;
import rekal.engine.resume.Resumer;

@Command(
        description = {
            "Print how to go on with a session.",
            "The agent's own command while its transcript exists. Otherwise, or for an earlier turn, a brief that any agent can start from."
        },
        footer = {
            "  rekal resume 01KH2M4Q7B9X",
            "  rekal resume 01KH2M4Q7B9X --turn 14",
            "  rekal resume 81bc --brief | pbcopy"
        })
final class ResumeCommand extends Action {
    @Parameters(paramLabel = "SESSION", description = "Any unique prefix of its id, or of the agent's own id for it.")
    String session = "";

    @Option(names = "--turn", paramLabel = "N", description = "Go on from turn N.")
    @Nullable
    Integer turn;

    @Option(names = "--brief", description = "Print the brief in any case, to change agents.")
    boolean brief;

    @Option(names = "--json", description = "Print the command or the brief as JSON.")
    boolean json;

    @Override
    int run(Invocation invocation, Console console) {
        Optional<Handover> found;
        try (Engine engine = invocation.open()) {
            found = new Resumer(engine.read(console.progress(), console::note)).resume(session, turn, brief);
        }
        found.ifPresentOrElse(
                handover -> {
                    if (json) {
                        console.json(handover);
                    } else {
                        String command = handover.command();
                        console.print(Text.safe(
                                command == null
                                        ? String.valueOf(handover.brief())
                                        : console.pasteable().elsewhere(command)));
                    }
                },
                () -> console.note(ShowCommand.noSession(session)));
        return found.isPresent() ? DONE : NOTHING;
    }
}
