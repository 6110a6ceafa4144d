package rekal.cli.command;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Option;
import rekal.capture.RekalException;
import rekal.cli.output.Console;
import rekal.cli.output.Text;
import rekal.engine.Rekal;
import rekal.engine.agents.Registrar;
import rekal.engine.agents.Registration;

/** The part of {@code init} that tells agents about rekal. */
final class AgentSetup {
    @Option(
            names = "--agent",
            paramLabel = "NAME",
            split = ",",
            description =
                    "Give this agent rekal's MCP server and a skill: claude-code, codex, gemini-cli, copilot-cli, cursor, opencode or kiro.")
    List<String> names = new ArrayList<>();

    @Option(names = "--shared", description = "With --agent: write files to commit for the team, tracked ones too.")
    boolean shared;

    @Option(
            names = {"-y", "--yes"},
            description = "Set up every agent that is found, without asking.")
    boolean yes;

    /** The agents that were named. "claude" will do for claude-code. */
    List<String> named() {
        if (shared && names.isEmpty()) {
            throw new RekalException("--shared needs --agent NAME.");
        }
        if (names.stream().anyMatch("aider"::equalsIgnoreCase)) {
            throw new RekalException(
                    "Aider has neither MCP nor skills. Plain 'rekal init' captures its conversations.");
        }
        return names.stream()
                .map(name -> Action.oneOf(
                        Registrar.agents(),
                        Registrar.agents().stream()
                                .filter(agent -> agent.startsWith(name.toLowerCase(Locale.ROOT) + "-"))
                                .findFirst()
                                .orElse(name),
                        "--agent"))
                .distinct()
                .toList();
    }

    List<Registration> run(Rekal rekal, Console console, boolean quiet) {
        List<String> agents = names.isEmpty() ? offer(rekal.agentsToOffer(), console, quiet) : named();
        List<Registration> done =
                agents.stream().map(agent -> rekal.register(agent, shared)).toList();
        for (Registration registration : done) {
            registration.notes().forEach(console::note);
            if (!quiet && !registration.files().isEmpty()) {
                console.print(Text.safe("For " + registration.agent() + ", from its next start: "
                        + String.join(", ", registration.files())
                        + (shared ? " (commit these)" : " (hidden from git)")));
            }
        }
        return done;
    }

    private List<String> offer(List<String> found, Console console, boolean quiet) {
        if (yes || found.isEmpty()) {
            return found;
        }
        if (!quiet
                && console.canAsk()
                && console.confirm("Let " + String.join(", ", found)
                                + " search these conversations too? No tracked file changes.")
                        .orElse(false)) {
            return found;
        }
        if (!quiet) {
            console.print("To let your agent search too: rekal init --agent " + String.join(",", found));
        }
        return List.of();
    }
}
