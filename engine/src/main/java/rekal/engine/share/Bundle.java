package rekal.engine.share;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.json.JsonText;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.Receipt;
import rekal.capture.ledger.SealedRows;
import rekal.capture.store.SafeFiles;
import rekal.engine.core.ReadView;

/**
 * All that a first push would send, as one file: a line of JSON, and then a chain of packs. It is for a machine that cannot
 * push refs, so it reaches no remote, and neither reads nor changes what this clone has shared.
 */
public final class Bundle {
    static final String SCHEMA = "rekal.bundle";
    static final int FORMAT = 1;

    /** {@code sizes} has the length of each pack, in bytes. */
    private record Header(String schema, int format, String cloneId, List<Integer> sizes) {}

    private final OutgoingPacks packs;
    private final boolean onlyNotes;
    private final HeldNotes heldNotes;

    private Bundle(OutgoingPacks packs, boolean onlyNotes, HeldNotes heldNotes) {
        this.packs = packs;
        this.onlyNotes = onlyNotes;
        this.heldNotes = heldNotes;
    }

    /**
     * What a first push would send.
     *
     * @param sessions the only ones to share, by name; or none, for those behind the commits
     * @param commits the commit or range that counts as pushed; null for what the code's remote was last seen to have
     */
    public static Bundle of(ReadView view, List<String> sessions, @Nullable String commits) {
        Repository repository = view.repository();
        PolicyHold.check(repository);
        Set<String> named = NamedSessions.of(sessions, view);
        CommitStories stories = new CommitStories(view);
        List<String> pushed = commits == null
                ? lastSeenOnTheRemote(repository, stories)
                : stories.named(commits)
                        .orElseThrow(() -> new RekalException(
                                "'" + commits + "' names no commit, and no range such as main..HEAD."));
        ChosenFamilies chosen = ChosenFamilies.among(
                stories,
                stories.familiesOf(pushed, named),
                named,
                repository.settings().sharesOnlyNotes());
        return view.ledger(ledger -> read(repository, ledger, chosen));
    }

    private static List<String> lastSeenOnTheRemote(Repository repository, CommitStories stories) {
        return Remote.find(repository)
                .map(remote -> remote.trackedTips().values())
                .filter(tips -> !tips.isEmpty())
                .map(stories::reachedFrom)
                .orElse(List.of());
    }

    private static Bundle read(Repository repository, Ledger ledger, ChosenFamilies chosen) {
        // Another clone may have shared the same turns, and then taken their words back.
        Set<Long> seen = ShareState.all(repository).stream()
                .flatMap(state -> state.rows(ShareState.Rows.SEEN).stream())
                .collect(Collectors.toSet());
        UnsharedRows found = UnsharedRows.find(repository, ledger, Set.of(), seen, chosen);
        Set<Long> passing = found.identities();
        OutgoingRows outgoing = new OutgoingRows(repository, ledger);
        Stream<List<LedgerRow>> turns = found.sessions().stream()
                .flatMap(id -> SessionRows.read(ledger, List.of(id), SealedRows.Origin.THIS_CLONE).values().stream())
                .map(rows -> chosen.onlyNotes() ? WithoutTalk.in(rows, passing::contains) : rows)
                .map(rows -> outgoing.withOutlines(rows, row -> passing.contains(row.identity()), passing))
                .filter(part -> !part.isEmpty());
        OutgoingNotes.Found notes = new OutgoingNotes(repository, ledger, Set.of(), Set.of(), new HashSet<>())
                .find(passing, false, Optional.of(chosen));
        OutgoingPacks packs = OutgoingPacks.of(
                Stream.concat(turns, notes.parts().stream()).toList(),
                Receipt.Origin.of(ledger).getFirst().cloneId(),
                Tip.NONE,
                false);
        return new Bundle(packs, chosen.onlyNotes(), notes.held());
    }

    public Outgoing outgoing() {
        return new Outgoing("", "", true, false, onlyNotes, packs.sessions(), packs.bytes(), heldNotes);
    }

    /** The lines of its packs, as they are before compression. */
    public Stream<String> lines() {
        return packs.lines();
    }

    /**
     * Writes a file that only its owner can read. A failure leaves an earlier file of that name whole. A link, a pipe or a
     * device is written to as it is. Do not call it for a bundle with no session.
     */
    public void write(Path file) {
        Header header = new Header(
                SCHEMA,
                FORMAT,
                packs.packs().getFirst().cloneId(),
                packs.files().stream().map(pack -> pack.length).toList());
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.writeBytes((JsonText.write(header) + "\n").getBytes(UTF_8));
        packs.files().forEach(bytes::writeBytes);
        if (Files.exists(file) && !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
            try {
                Files.write(file, bytes.toByteArray());
            } catch (IOException cause) {
                throw RekalException.cannot("write " + file, cause);
            }
        } else {
            SafeFiles.createFolder(file.resolveSibling(""));
            SafeFiles.replace(file, bytes.toByteArray(), PosixFilePermissions.fromString("rw-------"));
        }
    }
}
