package rekal.agents.codex;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import rekal.agents.Agents;
import rekal.capture.reader.WholeRecords;
import rekal.capture.session.Role;

/** The turns that {@code /import} copies from another agent. That agent's tool calls and their output become text in them. */
final class ImportedTurns {
    private static final String BLOCK = "external_agent_tool_";
    private static final Pattern OPENING = Pattern.compile("\\[" + BLOCK + "(?:call|result)(?:: [^]]*)?].*");
    private static final Pattern CLOSING = Pattern.compile(".*\\[/" + BLOCK + "(?:call|result)]\\s*");
    private static final Pattern UNSUPPORTED = Pattern.compile("(?m)^\\[external unsupported block: \\w+]$");
    private static final String SUMMARY = "This session is being continued from a previous conversation";

    private ImportedTurns() {}

    static boolean isOne(String turnId) {
        return turnId.startsWith("external-import-turn-");
    }

    /** Whose words a message in the person's name holds. */
    static Role roleOfPrompt(String text) {
        return text.startsWith(SUMMARY) ? Role.SUMMARY : Role.HUMAN;
    }

    /** Codex copies such a message with all that Claude Code put into it, such as the output of a shell escape. */
    static String typed(String text) {
        return Agents.named("claude-code").orElseThrow().typedInCopy(spoken(text));
    }

    /** A person's message can share a record with a tool's output. */
    static boolean opensWithOutput(String text) {
        return text.startsWith("[" + BLOCK + "result");
    }

    static String spoken(String text) {
        return UNSUPPORTED.matcher(withoutTools(text)).replaceAll("").strip();
    }

    /** A block's text is not escaped, and may show the tags too. One in a code block is a quotation, and stays. */
    static String withoutTools(String text) {
        if (!text.contains(BLOCK)) {
            return text;
        }
        List<String> kept = new ArrayList<>();
        int depth = 0;
        int endOfLastBlock = -1;
        boolean fenced = false;
        for (String line : text.lines().toList()) {
            if (!fenced && OPENING.matcher(line).matches()) {
                depth++;
                endOfLastBlock = kept.size();
            }
            if (!fenced && endOfLastBlock >= 0 && CLOSING.matcher(line).matches()) {
                // If no block is open, the last closing tag was part of the output, and so is all since.
                kept.subList(endOfLastBlock, kept.size()).clear();
                depth = Math.max(0, depth - 1);
            } else if (depth == 0 && !(line.isBlank() && kept.size() == endOfLastBlock)) {
                kept.add(line);
                fenced ^= endOfLastBlock < 0 && line.startsWith("```");
            }
        }
        return endOfLastBlock < 0 ? text : String.join("\n", kept).strip();
    }

    /** The id of the session that a thread was imported from, which Codex notes in its home folder. */
    static Optional<String> originalOf(String thread, Path home) {
        return WholeRecords.jsonOrAbsent(home.resolve("external_agent_session_imports.json"))
                .get("records")
                .items()
                .stream()
                .filter(record -> record.text("imported_thread_id").equals(thread))
                .map(record -> record.text("source_path").replaceAll("^.*[/\\\\]|\\.\\w+$", ""))
                .findFirst();
    }
}
