package rekal.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

/** Types the commands of a page's {@code console} blocks into one shell, and expects the output that the page shows. */
final class ConsoleBlocks {
    private static final Pattern COMMAND = Pattern.compile("(?m)^\\$ ((?:.*\\\\\\n)*.*)\\n((?:(?!\\$ ).*\\n)*)");
    private static final String ID = "\\b01[0-9A-Z]{10}\\b";

    private ConsoleBlocks() {}

    static List<String> blocks(String page, String language) {
        return Pattern.compile("(?ms)^```" + language + "\\n(.*?)^```$")
                .matcher(Sandbox.read(Installed.CHECKOUT.resolve("docs").resolve(page)))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    static void follow(String page, Sandbox sandbox, Path start) {
        List<MatchResult> steps = blocks(page, "console").stream()
                .flatMap(block -> COMMAND.matcher(block).results())
                .toList();
        Path outputs = Sandbox.unchecked(() -> Files.createDirectory(sandbox.root.resolve("outputs")));
        StringBuilder script = new StringBuilder("set -e -o pipefail\n");
        for (int step = 0; step < steps.size(); step++) {
            // A reader copies a session's id from the output before.
            String copied = "$(grep -oE '" + ID + "' \"$0/" + (step - 1) + "\" | tail -n 1)";
            script.append("{ %s\n} >\"$0/%d\" 2>&1\n"
                    .formatted(steps.get(step).group(1).replaceAll(ID, Matcher.quoteReplacement(copied)), step));
        }

        Output shell = sandbox.run(start, List.of("bash", "-c", script.toString(), outputs.toString()));

        assertThat(steps).isNotEmpty();
        for (int step = 0; step < steps.size(); step++) {
            Path printed = outputs.resolve(String.valueOf(step));
            String shown = Stream.of(steady(steps.get(step).group(2)).split(" ?… ?", -1))
                    .map(Pattern::quote)
                    .collect(Collectors.joining(".*"));
            assertThat(steady(Sandbox.read(printed)))
                    .as(steps.get(step).group(1))
                    .matches(shown);
            assertThat(Files.exists(outputs.resolve(String.valueOf(step + 1))) || shell.exitCode() == 0)
                    .as("%s succeeds: %s", steps.get(step).group(1), Sandbox.read(printed))
                    .isTrue();
        }
    }

    /** Without what differs between two runs, or two widths of a terminal. */
    private static String steady(String output) {
        return output.replaceAll(ID + "|\\b[0-9a-f]{7}\\b|\\d{4}-\\d\\d-\\d\\d", "#")
                .replaceAll("\\s+", " ")
                .strip();
    }
}
