package rekal.cli.command;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import rekal.agents.Agents;
import rekal.capture.session.Role;
import rekal.capture.text.Resources;
import rekal.cli.output.Console;
import rekal.cli.request.Choices;
import rekal.index.link.Code;
import rekal.search.Mode;
import rekal.search.report.Period;

@Command(
        description = "Print the script by which a shell completes rekal's commands and options.",
        footer = {
            "  rekal completion bash > ~/.local/share/bash-completion/completions/rekal",
            "  rekal completion zsh > ~/.rekal.zsh   # and source it in ~/.zshrc"
        })
final class CompletionCommand extends Action {
    private static final List<String> SHELLS = List.of("bash", "zsh");

    @Parameters(paramLabel = "SHELL", description = "bash or zsh.")
    String shell = "";

    /** picocli's own script takes any word of a query for a command, and offers no file names. */
    @Override
    int run(Invocation invocation, Console console) {
        Map<String, CommandLine> commands = Cli.everything().getSubcommands();
        String script = Resources.text(CompletionCommand.class, "completion.sh")
                + Resources.text(CompletionCommand.class, "completion." + Choices.oneOf(SHELLS, shell, "SHELL"));
        Map<String, List<String>> options = new LinkedHashMap<>();
        commands.forEach((name, command) -> options.put(
                name,
                command.getCommandSpec().options().stream()
                        .filter(option -> !option.hidden())
                        .map(option -> option.longestName())
                        .toList()));
        console.print(script.replace("@COMMANDS@", String.join(" ", commands.keySet()))
                .replace("# @OPTIONS@", cases(options))
                .replace("# @VALUES@", cases(values()))
                .stripTrailing());
        return DONE;
    }

    /** By the word before. */
    private static Map<String, List<String>> values() {
        return new TreeMap<>(Map.ofEntries(
                Map.entry("report.report", List.of("check", "status")),
                Map.entry("model.model", List.of("download", "use")),
                Map.entry("model.download | model.use", List.of("nomic", "minilm")),
                Map.entry("completion.completion", SHELLS),
                Map.entry("*.--agent", Agents.withSettings()),
                Map.entry("*.--source", Agents.sources()),
                Map.entry("*.--actor", List.of("human", "agent")),
                Map.entry("*.--format", ExportCommand.FORMATS),
                Map.entry("*.--role", Choices.names(Role.values())),
                Map.entry("*.--mode", Choices.names(Mode.values())),
                Map.entry("*.--state", Choices.names(Code.State.values())),
                Map.entry("*.--period", Choices.names(Period.values()))));
    }

    private static String cases(Map<String, List<String>> words) {
        return words.entrySet().stream()
                .map(entry -> entry.getKey() + ") echo '" + String.join(" ", entry.getValue()) + "' ;;")
                .collect(Collectors.joining("\n        "));
    }
}
