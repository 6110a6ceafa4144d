package rekal.cli.lsp;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.lsp4j.Command;
import rekal.capture.json.Json;
import rekal.cli.output.Text;

/**
 * Lines in a row that one session wrote, counted as the editor does, both ends included.
 *
 * @param session with {@code turn}, where the first of them was written
 */
public record Block(int first, int last, String title, String session, long turn) {
    /** A block continues across at most this many lines that no session wrote, not counting blank ones. */
    private static final int MOST_BETWEEN = 2;

    private static final int LONGEST_TITLE = 80;

    /** From the JSON of {@code blame}. A line without a word, such as a brace, neither starts nor ends one. */
    static List<Block> allIn(Json blame, Document document) {
        Map<String, String> titles = new HashMap<>();
        blame.get("sessions")
                .items()
                .forEach(session -> titles.put(
                        session.text("session_id"), Text.cut(Text.oneLine(session.text("title")), LONGEST_TITLE)));
        int[] editorLines = document.editorLines();
        List<Block> blocks = new ArrayList<>();
        String open = "";
        int between = 0;
        for (Json line : blame.get("lines").items()) {
            String session = line.text("session_id");
            int number = editorLines[(int) line.number("line") - 1];
            boolean hasAWord = line.text("text").chars().anyMatch(Character::isLetterOrDigit);
            if (!session.isEmpty() && session.equals(open) && between <= MOST_BETWEEN) {
                blocks.add(blocks.removeLast().upTo(number));
                between = 0;
            } else if (!session.isEmpty() && hasAWord) {
                Json edit = line.get("edit");
                blocks.add(new Block(
                        number,
                        number,
                        titles.getOrDefault(session, ""),
                        edit.text("session_id"),
                        edit.number("turn")));
                open = session;
                between = 0;
            } else if (hasAWord) {
                between++;
            }
        }
        return blocks;
    }

    private Block upTo(int line) {
        return new Block(first, line, title, session, turn);
    }

    Command opening(String label, Path root) {
        // VS Code would show "$(name)" as an icon.
        return new Command(
                label.replace("$(", "$\u200B("),
                ConversationFiles.OPEN,
                ConversationFiles.arguments(root, session, turn));
    }
}
