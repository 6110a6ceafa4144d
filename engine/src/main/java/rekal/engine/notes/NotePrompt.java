package rekal.engine.notes;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import rekal.capture.git.Revisions;
import rekal.capture.ledger.StoredNote;
import rekal.capture.ledger.StoredSession;
import rekal.capture.reader.OwnOutput;
import rekal.capture.session.Role;
import rekal.capture.session.Titles;
import rekal.capture.text.RecordTag;
import rekal.capture.text.Resources;

/** Words a task for a writer. Each line of users' text starts with a mark of rekal's, so none can pass for a part of the form. */
public final class NotePrompt {
    private static final int LONGEST_MESSAGE = 1500;

    private static final Pattern EARLIER_NOTE = Pattern.compile("(?m)^\\[n\\d+] (.*)");

    private static final Pattern COMMIT = Pattern.compile("(?m)^Commit (\\p{XDigit}+):$");

    private NotePrompt() {}

    /** The short hashes of the commits that a prompt has. */
    static List<String> commitsIn(String prompt) {
        return COMMIT.matcher(prompt).results().map(commit -> commit.group(1)).toList();
    }

    /** The texts of the earlier notes that a prompt has. */
    static List<String> earlierNotesIn(String prompt) {
        return EARLIER_NOTE.matcher(prompt).results().map(note -> note.group(1)).toList();
    }

    public static String of(NoteTask task) {
        List<String> lines = new ArrayList<>();
        addStatements(task, lines);
        Set<NoteTask.Line> shown = DiffExcerpt.of(task);
        task.changes().forEach(change -> addChange(change, shown, lines));
        if (!task.earlier().isEmpty()) {
            lines.add("\nEarlier notes on lines that were removed:");
            for (int at = 0; at < task.earlier().size(); at++) {
                lines.add("[n" + (at + 1) + "] " + task.earlier().get(at).text());
            }
        }
        return Resources.text(NotePrompt.class, "prompt.txt")
                .formatted(OwnOutput.NOTES_PROMPT, RecordTag.around(String.join("\n", lines)));
    }

    private static void addStatements(NoteTask task, List<String> lines) {
        String last = "";
        for (int at = 0; at < task.statements().size(); at++) {
            StoredNote.Citation statement = task.statements().get(at);
            String speaker = speakerOf(statement, task.session());
            if (!speaker.equals(last)) {
                lines.add(speaker + ":");
            }
            last = speaker;
            lines.add("[" + (at + 1) + "] " + statement.text());
        }
    }

    private static String speakerOf(StoredNote.Citation statement, StoredSession session) {
        if (!statement.sessionId().equals(session.id())) {
            return statement.role() == Role.HUMAN ? "agent, to a subagent" : "subagent";
        }
        return switch (statement.role()) {
            case HUMAN -> "person";
            case ASSISTANT -> "agent";
            case PLAN, SUMMARY -> statement.role().label();
        };
    }

    private static void addChange(NoteTask.Change change, Set<NoteTask.Line> shown, List<String> lines) {
        lines.add("\nCommit " + Revisions.shorten(change.commit()) + ":");
        Titles.cut(change.message(), LONGEST_MESSAGE)
                .lines()
                .filter(line -> !line.isBlank())
                .forEach(line -> lines.add("| " + Titles.oneLine(line)));
        for (NoteTask.FileChange file : change.files()) {
            List<String> own = file.lines().stream()
                    .filter(shown::contains)
                    .map(line -> (line.isAdded() ? line.number() + " + " : "- ") + DiffExcerpt.textOf(line))
                    .toList();
            if (!own.isEmpty()) {
                lines.add("File " + file.label());
                lines.addAll(own);
            }
        }
    }
}
