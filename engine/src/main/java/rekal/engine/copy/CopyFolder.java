package rekal.engine.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.git.Git;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.ledger.ForgottenHere;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.Table;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.capture.store.UserState;

/** The files of one copy, which docs/formats.md describes. Hold the lock of the {@link DataFolder}. */
public record CopyFolder(Path folder) {
    static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rw-------");

    private static final String SCHEMA = "rekal.copy";

    /** That of a copy with notes. A rekal that knows only format 1 would take them for damage, and drop them. */
    private static final int FORMAT = 2;

    /** Whose copy it is. {@code store} is null if that cannot be read. */
    record About(@Nullable Path store, Lineage lineage, boolean hasNotes) {}

    /**
     * How far the rows go.
     *
     * @param forgotten the stamp of the user's list of forgotten records when they were written
     */
    record Mark(long batch, String receipt, String forgotten) {}

    /**
     * The state of the file of rows. If this is lost, the clone writes them anew.
     *
     * @param head the commit at which the roots were last looked for
     * @param bytes with {@code stamp}, the file as it was left; zero and empty while that is not known
     * @param damaged whether rows were lost, even if nothing in the file shows it any more
     */
    record Position(Mark mark, String head, long bytes, String stamp, boolean damaged) {
        Position withHead(String commit) {
            return new Position(mark, commit, bytes, stamp, damaged);
        }

        Position unsettled(boolean lostRows) {
            return new Position(mark, head, 0, "", lostRows);
        }
    }

    /** What it holds, with the key of each turn. */
    public record Contents(Copy copy, Set<UUID> turns) {}

    public String id() {
        return folder.getFileName().toString();
    }

    private RowLog rows() {
        return new RowLog(folder.resolve("rows.jsonl.gz"));
    }

    /** Has a {@link SharedRef} for each remote that the clone has pushed to. */
    public Path shares() {
        return folder.resolve("shares");
    }

    private Path aboutFile() {
        return folder.resolve("about.json");
    }

    private Path positionFile() {
        return folder.resolve("position.json");
    }

    /** Fails if the copy has a newer format. */
    About about() {
        Json about = JsonText.parse(SafeFiles.read(aboutFile()));
        if (about.number("format") > FORMAT) {
            throw new RekalException("the copy " + folder + " has format " + about.number("format")
                    + ", and this rekal knows only " + FORMAT + ". Upgrade rekal.");
        }
        return about.text("schema").equals(SCHEMA)
                ? new About(
                        Path.of(about.text("store")), Lineage.read(about.get("lineage")), about.number("format") > 1)
                : new About(null, Lineage.UNKNOWN, false);
    }

    void save(About about) {
        String store = String.valueOf(about.store());
        Object fields = Json.object(
                "schema", SCHEMA, "format", about.hasNotes() ? FORMAT : 1, "store", store, "lineage", about.lineage());
        UserState.writePrivately(aboutFile(), JsonText.write(fields) + "\n");
    }

    Position position() {
        Json saved = JsonText.parse(SafeFiles.read(positionFile()));
        Json mark = saved.get("mark");
        return new Position(
                new Mark(mark.number("batch"), mark.text("receipt"), mark.text("forgotten")),
                saved.text("head"),
                saved.number("bytes"),
                saved.text("stamp"),
                saved.get("damaged").isTrue());
    }

    void save(Position position) {
        SafeFiles.replaceCache(positionFile(), (JsonText.write(position) + "\n").getBytes(UTF_8), OWNER_ONLY);
    }

    /** Whether no store is where this copy's was, or the one there has another copy. */
    public boolean isGone() {
        Path place = about().store();
        return place == null
                || !new Store(place).exists()
                || !Git.linesOf(new Store(place).copyId()).contains(id());
    }

    /** Whether the file of rows is as the last write left it. */
    boolean isSettled() {
        Position position = position();
        return !position.damaged() && position.stamp().equals(Store.stamp(rows().file()));
    }

    /** Passes each frame that is whole. Returns whether nothing is missing. */
    private boolean read(Consumer<RowLog.Frame> reader) {
        Position position = position();
        return rows().read(reader) && !position.damaged() && size() >= position.bytes();
    }

    /** Passes what is left of each whole frame, even if {@code forget} could not reach this copy. */
    public void read(ForgottenHere forgotten, Consumer<RowLog.Frame> reader) {
        Remains remains = new Remains(this::read, forgotten, UnaryOperator.identity());
        read(frame -> reader.accept(remains.apply(frame)));
    }

    /** Passes the rows of each whole frame as they are stored, each after its session's own. */
    public void forEachRow(Consumer<LedgerRow> reader) {
        read(frame -> frame.rows().forEach(reader));
    }

    /** The keys of the {@code wanted} rows that still have text, in the sessions with some identities. */
    public Set<UUID> keysOfText(Set<String> identities, Predicate<LedgerRow> wanted) {
        Set<String> sessions = new HashSet<>();
        Set<UUID> keys = new HashSet<>();
        forEachRow(row -> {
            if (row.table() == Table.SESSION_RECORDS && identities.contains(row.sessionIdentity())) {
                sessions.add(row.sessionId());
            } else if (sessions.contains(row.sessionId()) && !row.isForgotten() && wanted.test(row)) {
                row.recordKey().ifPresent(keys::add);
            }
        });
        return keys;
    }

    public Contents contents() {
        Path store = about().store();
        Set<String> sessions = new HashSet<>();
        Set<UUID> turns = new HashSet<>();
        boolean whole = read(frame -> frame.rows().forEach(row -> {
            if (row.table() == Table.SESSION_RECORDS && !row.isSubagent()) {
                sessions.add(row.sessionId());
            } else if (row.table() == Table.TURN_RECORDS) {
                row.recordKey().ifPresent(turns::add);
            }
        }));
        return new Contents(
                new Copy(id(), folder, store == null ? null : cloneAround(store), sessions.size(), isGone(), !whole),
                turns);
    }

    private static Path cloneAround(Path store) {
        Path gitFolder = store.resolveSibling("");
        return gitFolder.endsWith(".git") ? gitFolder.resolveSibling("") : gitFolder;
    }

    void append(RowLog.Source frames, Mark reached) {
        rows().append(raisingFormat(frames));
        settle(reached);
    }

    void replace(RowLog.Source frames, Mark reached) {
        // The new file may be shorter. If this is killed, that must not pass for damage.
        save(position().unsettled(position().damaged()));
        rows().replace(raisingFormat(frames));
        settle(reached);
    }

    private RowLog.Source raisingFormat(RowLog.Source frames) {
        return writer -> frames.forEach(frame -> {
            if (frame.rows().stream().anyMatch(row -> row.table().isOfNotes())) {
                About about = about();
                if (!about.hasNotes()) {
                    save(new About(about.store(), about.lineage(), true));
                }
            }
            writer.accept(frame);
        });
    }

    private void settle(Mark reached) {
        save(new Position(reached, position().head(), size(), Store.stamp(rows().file()), false));
    }

    /** Has the next {@link CopyWriter} write the rows anew, if any cannot be read. */
    void check() {
        if (!read(_ -> {})) {
            save(position().unsettled(true));
        }
    }

    /** Takes out what was forgotten, and makes a further change to each row. What cannot be read is dropped, as it may hold the text too. */
    void scrub(ForgottenHere forgotten, UnaryOperator<LedgerRow> change) {
        // A newer format would look like damage.
        About _ = about();
        rows().deleteUnfinished();
        boolean whole = read(_ -> {});
        Remains remains = new Remains(this::read, forgotten, change);
        if (whole && !remains.changesAny()) {
            return;
        }
        // One that is not settled may have rows beyond its mark, which its clone would add a second time.
        boolean settled = whole && isSettled();
        save(position().unsettled(!whole));
        rows().replace(writer -> read(frame -> writer.accept(remains.apply(frame))));
        if (settled) {
            settle(position().mark());
        }
    }

    private long size() {
        return rows().file().toFile().length();
    }

    /** Whether a process was killed just after it made the folder, or just before it deleted it. */
    boolean isRemnant() {
        return !Files.exists(aboutFile()) && !Files.exists(rows().file());
    }

    /** {@code about.json} goes last, so that a copy which a kill leaves half deleted still names its clone. */
    public void delete() {
        SafeFiles.delete(positionFile());
        SafeFiles.delete(rows().file());
        rows().deleteUnfinished();
        SafeFiles.delete(folder);
    }
}
