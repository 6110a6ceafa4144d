package rekal.engine.notes;

import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import rekal.capture.git.Revisions;
import rekal.capture.ledger.StoredNote;
import rekal.capture.ledger.StoredSession;
import rekal.capture.session.Hashes;

/**
 * All that a writer gets in one call. Its turns are of one family, and so of one agent. Every text is redacted.
 *
 * @param statements numbered from 1
 * @param changes oldest first; none for talk that led to no commit
 * @param earlier the notes on lines that those commits remove, numbered from 1
 * @param turns the record keys of all turns that it stands for, also of those that gave no statement
 * @param ended when the last of them was said
 * @param basis the ledger's last batch before they were read
 */
public record NoteTask(
        StoredSession session,
        List<StoredNote.Citation> statements,
        List<Change> changes,
        List<StoredNote> earlier,
        Set<UUID> turns,
        Instant ended,
        long basis) {
    private static final int NAME_DIGITS = 12;

    /** A commit's message, and the part of its diff that the family wrote. */
    public record Change(String commit, Instant time, String message, List<FileChange> files) {}

    /**
     * What was done to one file.
     *
     * @param label what the prompt calls it: its path, with the commit after an {@code @} if an earlier change has that path too
     */
    public record FileChange(String path, String label, List<Line> lines) {}

    /**
     * A line that was added or removed.
     *
     * @param number its place in the new file. For a removed line, that of the line which follows it there
     * @param hashes as in {@link StoredNote.Anchor}; none for a removed line
     */
    public record Line(int number, String text, long[] hashes) {
        boolean isAdded() {
            return hashes.length > 0;
        }
    }

    /** The same in every clone, for as long as its statements are the same and so have the same numbers. */
    public String name() {
        String[] texts = statements.stream().map(StoredNote.Citation::text).toArray(String[]::new);
        String hash = HexFormat.of()
                .toHexDigits(Hashes.key(session.nativeId(), Hashes.key(texts).toString())
                        .getMostSignificantBits());
        return (changes.isEmpty()
                        ? "talk"
                        : Revisions.shorten(changes.getFirst().commit())) + "-" + hash.substring(0, NAME_DIGITS);
    }

    /** Their full hashes. */
    public List<String> commits() {
        return changes.stream().map(Change::commit).toList();
    }

    /** When its work was done. */
    public Instant time() {
        return changes.isEmpty() ? ended : changes.getLast().time();
    }
}
