package rekal.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import rekal.capture.RekalException;
import rekal.cli.output.Console;
import rekal.engine.core.Engine;
import rekal.engine.hook.HookAnswers;

@Command(
        description = {
            "Answer an event of an agent's hook, which comes on stdin. 'rekal init --agent' sets this up.",
            "It recalls how a failure was mended, why edited lines are as they are, and where work stood. Mostly it says nothing, and it always exits with 0."
        },
        footer = {"  rekal hook --agent NAME < event.json"})
final class HookCommand extends Action {
    static final String NAME = "hook";

    /** No more of an event is read: only a tool's runaway output is larger. */
    private static final int MOST_BYTES = 8 << 20;

    @Option(
            names = "--agent",
            required = true,
            paramLabel = "NAME",
            completionCandidates = AgentSetup.AgentNames.class,
            description = "${COMPLETION-CANDIDATES}.")
    String agent = "";

    @Override
    int run(Invocation invocation, Console console) {
        try (Engine engine = invocation.open()) {
            new HookAnswers(engine)
                    .to(
                            AgentSetup.agentCalled(agent),
                            new String(invocation.in().readNBytes(MOST_BYTES), UTF_8))
                    .ifPresent(console::print);
        } catch (IOException cause) {
            throw RekalException.cannot("read the hook's event", cause);
        }
        return DONE;
    }
}
