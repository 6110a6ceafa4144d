package rekal.cli.command;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import picocli.CommandLine.Option;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.cli.output.Console;
import rekal.cli.output.Text;
import rekal.cli.request.Choices;
import rekal.engine.agents.GlobalRegistrar;
import rekal.engine.agents.KnownAgents;
import rekal.engine.agents.Registrar;
import rekal.engine.agents.Registration;
import rekal.engine.core.Engine;

/** The part of {@code init} that tells agents about rekal. */
final class AgentSetup {
    @Option(
            names = "--agent",
            paramLabel = "NAME",
            split = ",",
            completionCandidates = AgentNames.class,
            description = "Give this agent rekal's MCP server, hooks and a skill: ${COMPLETION-CANDIDATES}.")
    List<String> names = new ArrayList<>();

    @Option(names = "--shared", description = "With --agent: write files to commit for the team, tracked ones too.")
    boolean shared;

    @Option(
            names = "--global",
            description = "With --agent: set it up for all your repositories, and write nothing into any.")
    boolean global;

    @Option(
            names = {"-y", "--yes"},
            description = "Set up every agent that is found, without asking.")
    boolean yes;

    /** The names that the help lists, looked up only when it is printed. */
    static final class AgentNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return KnownAgents.registrable().iterator();
        }
    }

    /** The agents that were named. */
    List<String> named() {
        if (shared && names.isEmpty()) {
            throw new RekalException("--shared needs --agent NAME.");
        }
        if (global && names.isEmpty()) {
            throw new RekalException("--global needs --agent NAME.");
        }
        if (global && shared) {
            throw new RekalException(
                    "give --global for yourself, or --shared for this repository's team, but not both.");
        }
        return names.stream().map(AgentSetup::agentCalled).distinct().toList();
    }

    /** The first word of an agent's name will do. */
    static String agentCalled(String given) {
        String name = given.toLowerCase(Locale.ROOT);
        List<String> known = KnownAgents.registrable();
        if (!known.contains(name)
                && !name.equals("import")
                && KnownAgents.sources().contains(name)) {
            throw new RekalException(Character.toUpperCase(name.charAt(0)) + name.substring(1)
                    + " cannot be set up by rekal. Plain 'rekal init' captures its conversations.");
        }
        return known.stream()
                .filter(agent -> agent.startsWith(name + "-"))
                .findFirst()
                .orElseGet(() -> Choices.oneOf(known, given, "--agent"));
    }

    List<Registration> run(Engine engine, Console console, boolean quiet) {
        Registrar registrar = new Registrar(engine.requireLedger());
        List<String> agents = names.isEmpty() ? offer(registrar.toOffer(), console, quiet) : named();
        List<Registration> done =
                agents.stream().map(agent -> registrar.add(agent, shared)).toList();
        tell(done, console, quiet);
        return done;
    }

    /** Needs no repository. */
    List<Registration> runGlobally(Environment environment, Console console, boolean quiet) {
        List<Registration> done = new GlobalRegistrar(environment).add(named());
        tell(done, console, quiet);
        return done;
    }

    private void tell(List<Registration> done, Console console, boolean quiet) {
        for (Registration registration : done) {
            registration.notes().forEach(console::note);
            if (!quiet && !registration.files().isEmpty()) {
                console.print(Text.safe("For " + registration.agent() + ", from its next start: "
                        + String.join(", ", registration.files())
                        + remarkOn(registration)));
                Optional<String> approval = global
                        ? KnownAgents.globalApprovalIn(registration.agent())
                        : KnownAgents.approvalIn(registration.agent());
                approval.ifPresent(step -> console.print("  In the agent, " + step + "."));
            }
        }
    }

    private String remarkOn(Registration registration) {
        if (global) {
            return "";
        }
        if (shared) {
            return " (commit these)";
        }
        // There is a note for each file that git sees.
        return registration.notes().isEmpty() ? " (hidden from git)" : "";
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
