package rekal.engine.notes;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rekal.capture.ledger.StoredNote;
import rekal.capture.session.Titles;
import rekal.capture.text.Tokens;
import rekal.index.link.TestFiles;
import rekal.search.statement.TextTerms;
import rekal.search.why.Declarations;

/** Chooses the lines of a diff that a prompt has room for: those that most likely have a stated reason. */
final class DiffExcerpt {
    /** The diff may be so many tenths as long as the talk. */
    private static final int TENTHS_OF_THE_TALK = 13;

    private static final int LEAST_ROOM = 600 * Tokens.CHARACTERS;
    private static final int LONGEST_LINE = 140;

    /** A line's number, its sign and its end. */
    private static final int FRAME = 6;

    private static final int MOST_REMOVED_IN_A_ROW = 6;
    private static final Pattern GUARD =
            Pattern.compile("\\b(?:if|elif|unless|case|catch|except|throw|raise)\\b|\\b\\d");
    private static final Pattern PROSE = Pattern.compile("(?i)\\.(?:md|mdx|txt|rst|adoc|lock|sum|svg|snap)$");

    private record Ranked(NoteTask.Line line, int rank) {}

    private DiffExcerpt() {}

    static Set<NoteTask.Line> of(NoteTask task) {
        String talk = task.statements().stream().map(StoredNote.Citation::text).collect(Collectors.joining("\n"));
        Set<String> said = TextTerms.of(talk);
        List<Ranked> ranked = new ArrayList<>();
        task.changes().stream().flatMap(change -> change.files().stream()).forEach(file -> rank(file, said, ranked));
        long room = Math.max(LEAST_ROOM, (long) talk.length() * TENTHS_OF_THE_TALK / 10);
        Set<NoteTask.Line> shown = Collections.newSetFromMap(new IdentityHashMap<>());
        ranked.sort(Comparator.comparingInt(each -> -each.rank()));
        for (Ranked each : ranked) {
            room -= textOf(each.line()).length() + FRAME;
            if (room < 0) {
                break;
            }
            shown.add(each.line());
        }
        return shown;
    }

    static String textOf(NoteTask.Line line) {
        return Titles.cut(Titles.oneLine(line.text()), LONGEST_LINE);
    }

    private static void rank(NoteTask.FileChange file, Set<String> said, List<Ranked> ranked) {
        boolean isCode =
                !TestFiles.has(file.path()) && !PROSE.matcher(file.path()).find();
        int removedInARow = 0;
        for (NoteTask.Line line : file.lines()) {
            Set<String> terms = TextTerms.of(textOf(line));
            removedInARow = line.isAdded() ? 0 : removedInARow + 1;
            if (line.text().codePoints().anyMatch(Character::isLetterOrDigit)
                    && removedInARow <= MOST_REMOVED_IN_A_ROW) {
                int rank = (isCode ? 3 : 0)
                        + (line.isAdded() ? 2 : 0)
                        + (Declarations.blockIn(line.text()).isPresent() ? 4 : 0)
                        + (GUARD.matcher(line.text()).find() ? 2 : 0)
                        + (TextTerms.shared(terms, said) * 2 > terms.size() ? 1 : 0);
                ranked.add(new Ranked(line, rank));
            }
        }
    }
}
