package rekal.cli.mcp;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import rekal.capture.text.RecordTag;
import rekal.capture.text.Tokens;
import rekal.cli.client.Commands;
import rekal.cli.output.NotesHint;
import rekal.cli.output.Text;

/** Answers a tool call within its budget, with all that is recalled marked as a record. */
record Answers(Function<List<String>, Commands.Outcome> commands) {
    /** What an agent is told. Finding nothing is no error. */
    record Answer(String text, boolean error) {}

    private static final int ERROR = 2;
    private static final String CUT = "\n… (cut to fit the budget; ask for less, or raise it)";

    /** The part of the budget that is kept for the record tag and the notes. */
    private static final int FRAME_TOKENS = 80;

    private static final int PAGE = 32;

    Answer to(Tool tool, Map<String, Object> arguments) {
        int budget = Math.clamp(
                arguments.get(Tool.BUDGET) instanceof Number given ? given.longValue() : tool.defaultBudget,
                Tool.LEAST_BUDGET,
                Tool.MOST_BUDGET);
        Commands.Outcome outcome = new Commands.Outcome(ERROR, "", "");
        for (List<String> options : attempts(tool, arguments, budget - FRAME_TOKENS)) {
            outcome = commands.apply(tool.command(arguments, options));
            if (Tokens.of(outcome.out().length()) <= budget - FRAME_TOKENS) {
                break;
            }
        }
        // Notes name files and commit subjects, which are as little to be trusted as the rest.
        String text = (NotesHint.without(outcome.err()) + "\n" + outcome.out()).strip();
        int room = budget * Tokens.CHARACTERS - RecordTag.around("").length();
        String fitted = text.length() <= room ? text : Text.cut(text, room - CUT.length()) + CUT;
        return new Answer(outcome.exitCode() >= ERROR ? fitted : RecordTag.around(fitted), outcome.exitCode() >= ERROR);
    }

    /** Options that ask for less and less. */
    private static List<List<String>> attempts(Tool tool, Map<String, Object> arguments, int tokens) {
        return switch (tool) {
            case SEARCH -> List.of(List.of("--budget=" + tokens));
            case DIGEST -> List.of(List.of((arguments.containsKey(Tool.BUDGET) ? "--budget=" : "--at-most=") + tokens));
            case WHY, CHECK -> fewer(arguments, "limit", 5, 1);
            case SHOW ->
                arguments.get("turn") == null ? fewer(arguments, "limit", PAGE, 1) : fewer(arguments, "context", 2, 0);
        };
    }

    private static List<List<String>> fewer(Map<String, Object> arguments, String option, int usual, int least) {
        int first = arguments.get(option) instanceof Number given ? given.intValue() : usual;
        return IntStream.concat(
                        IntStream.iterate(first, count -> count > least, count -> count / 2),
                        IntStream.of(Math.min(first, least)))
                .mapToObj(count -> List.of("--" + option + "=" + count))
                .toList();
    }
}
