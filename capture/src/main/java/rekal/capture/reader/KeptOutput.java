package rekal.capture.reader;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.session.Titles;
import rekal.capture.text.Terminal;

/**
 * All that is kept of a failed tool's output, and the one way by which any of it reaches the ledger. Output may be a
 * file or a password that nothing marks as such, so a line is kept only if it says what went wrong.
 *
 * @param error the exit code, where the output starts with one, and the most telling line
 * @param diagnostics of a shell command, up to eight such lines, the most telling first
 */
public record KeptOutput(@Nullable String error, List<String> diagnostics) {
    /** Stands for a command that is not known in full, and so may have printed a file. */
    public static final String UNKNOWN_COMMAND = "cat";

    private static final int LONGEST_LINE = 300;
    /** Of a longer output, so much of its start and of its end is read. */
    private static final int EACH_END = 16_000;

    private static final Pattern HEADING = Pattern.compile("(Exit code \\d{1,10}+|Script error)(?:: |:?$)");
    private static final Pattern LABEL = Pattern.compile("^(?:\\[[\\w:.-]{1,30}+] ++|Output: |Error: (?=Exit code))");

    /**
     * What is kept of a failed call's output.
     *
     * @param command empty for a tool that is no shell
     * @param redaction is applied before any line is chosen or cut, since a secret may span several
     */
    public static KeptOutput of(String command, String output, UnaryOperator<String> redaction) {
        List<String> lines = Terminal.safe(redaction
                        .apply(OwnOutput.withoutRecalled(bounded(output)))
                        .replace('\r', '\n'))
                .replace("<tool_use_error>", "")
                .replace("</tool_use_error>", "")
                .lines()
                .map(line -> Titles.cut(LABEL.matcher(line.strip()).replaceFirst(""), LONGEST_LINE)
                        .strip())
                .filter(line -> !line.isEmpty())
                .toList();
        ErrorLines errors = new ErrorLines(command);
        return new KeptOutput(errorOf(lines, errors), command.isEmpty() ? List.of() : errors.mostTelling(lines));
    }

    private static @Nullable String errorOf(List<String> lines, ErrorLines errors) {
        Matcher first = HEADING.matcher(lines.isEmpty() ? "" : lines.getFirst());
        String heading = first.matches() ? first.group(1) : null;
        String start = heading == null ? "" : heading + ": ";
        List<String> rest = lines.stream()
                .skip(heading == null ? 0 : 1)
                .map(line -> Titles.cut(line, LONGEST_LINE - start.length()))
                .toList();
        return Stream.concat(errors.mostTelling(rest).stream(), errors.complaints(rest))
                .findFirst()
                .map(start::concat)
                .orElse(heading);
    }

    /** What these rules leave of an error or a diagnostic that was stored under earlier ones. */
    public static @Nullable String ofStored(String command, String stored) {
        Matcher heading = HEADING.matcher(stored);
        boolean hasHeading = heading.lookingAt();
        String line = stored.substring(hasHeading ? heading.end() : 0);
        if (line.isEmpty() || new ErrorLines(command).isComplaint(Terminal.safe(line))) {
            return stored;
        }
        return hasHeading ? heading.group(1) : null;
    }

    /** The part of an output that is read: whole lines, so that no secret is cut before it is redacted. */
    public static String bounded(String output) {
        if (output.length() <= 2 * EACH_END) {
            return output;
        }
        int end = output.indexOf('\n', output.length() - EACH_END);
        return output.substring(0, output.lastIndexOf('\n', EACH_END) + 1) + (end < 0 ? "" : output.substring(end + 1));
    }
}
