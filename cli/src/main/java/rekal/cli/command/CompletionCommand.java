package rekal.cli.command;

import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import rekal.cli.output.Console;

@Command(
        description = "Print the script by which a shell completes rekal's commands and options.",
        footer = {
            "  rekal completion bash > ~/.local/share/bash-completion/completions/rekal",
            "  rekal completion zsh > ~/.rekal.zsh   # and source it in ~/.zshrc"
        })
final class CompletionCommand extends Action {
    @Parameters(paramLabel = "SHELL", description = "bash or zsh.")
    String shell = "";

    @Override
    int run(Invocation invocation, Console console) {
        // One script serves both: in zsh it turns on the emulation of bash's completion.
        oneOf(List.of("bash", "zsh"), shell, "SHELL");
        console.print(AutoComplete.bash("rekal", Cli.everything()));
        return DONE;
    }
}
