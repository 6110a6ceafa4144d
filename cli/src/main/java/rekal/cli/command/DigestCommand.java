package rekal.cli.command;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rekal.cli.output.Console;
import rekal.cli.output.Text;
import rekal.engine.Rekal;
import rekal.search.digest.Digest;

@Command(
        description = {
            "Compress a conversation to what a colleague needs.",
            "Quotes the request, decisions with their reasons, what was rejected and open ends, each with its turn, and names the files changed."
        },
        footer = {"  rekal digest 01KH2M4Q7B9X", "  rekal digest HEAD --budget 300"})
final class DigestCommand extends Action {
    @Parameters(paramLabel = "SESSION|COMMIT", description = "A session, or a commit for the turns that led to it.")
    String target = "";

    @Option(
            names = "--budget",
            paramLabel = "TOKENS",
            description = "At most this long (default: 600 tokens for each 10,000).")
    @Nullable
    Integer budget;

    @Option(names = "--json", description = "Print the digest as JSON.")
    boolean json;

    private record View(String sessionId, int sourceTokens, int tokens, String text, List<Integer> turns) {}

    @Override
    int run(Invocation invocation, Console console) {
        Optional<Digest> found;
        Optional<String> pending;
        try (Rekal rekal = invocation.open()) {
            pending = rekal.settle();
            pending.ifPresent(console::note);
            found = rekal.digest(target, budget == null ? null : atLeast(1, budget, "--budget"), console.progress());
        }
        found.ifPresentOrElse(
                digest -> {
                    if (json) {
                        console.json(new View(
                                digest.sessionId(),
                                digest.sourceTokens(),
                                digest.tokens(),
                                digest.text(),
                                digest.turns()));
                    } else {
                        console.page(Text.safe(digest.text()).lines().toList());
                    }
                },
                () -> console.note(
                        pending.isPresent()
                                ? WhyCommand.notKnownYet(target)
                                : "no recorded session for '" + target + "'. 'rekal search' lists the newest."));
        return found.isPresent() ? DONE : NOTHING;
    }
}
