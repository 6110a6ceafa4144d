package rekal.engine.share;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import rekal.capture.git.Repository;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.Table;
import rekal.capture.ledger.Ulid;
import rekal.capture.session.Hashes;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.capture.store.UserState;
import rekal.engine.copy.CopyWriter;
import rekal.engine.copy.SharedRef;

/** What this clone has sent to one remote, and read from it. If it is lost, and the clone's copy lacks it too, the clone takes a new id and sends again. */
final class ShareState {
    /** Files of row identities, eight bytes each. */
    enum Rows {
        /** What this clone's packs hold. */
        SENT,
        /** What the packs of a push hold that may or may not have arrived. */
        PENDING,
        /** What other clones' packs hold. */
        SEEN,
        /** What this clone's packs hold without its text, though the ledger has that. */
        WITHDRAWN,
        /** What was sent because the user named its session. */
        NAMED,
        /** What was sent while only notes were shared. It stays without its talk when the packs are written anew. */
        ABRIDGED,
        /** What was sent under an id that is now another clone's. */
        FORMER
    }

    /** The file {@code state}. */
    private record Saved(
            String id,
            String url,
            Tip tip,
            Tip pending,
            long batch,
            long pendingBatch,
            long syncedAt,
            long rules,
            long judged,
            boolean outdated,
            boolean readsNotes,
            Set<String> examined,
            Map<String, Tip> read) {}

    String id;
    String url;
    Tip tip;
    Tip pending;

    /** The ledger's last batch when the packs up to {@link #tip}, and up to {@link #pending}, were made. */
    long batch;

    long pendingBatch;
    long syncedAt;
    /** The {@link Gate#RULES} by which the packs were last judged, and the ledger's last batch at that time. */
    long rules;

    long judged;
    /** Whether the packs have text that was forgotten before this clone inherited them, so that it has no erasure. */
    boolean outdated;

    /** Whether the packs up to {@link #read} were read by a rekal that knows notes. An earlier one drops this when it saves. */
    boolean readsNotes;

    /** By clone, how far its chain has been added to the ledger. */
    final Map<String, Tip> read = new TreeMap<>();

    /** The tips of other clones' refs whose rows a push has noted as {@link Rows#SEEN}, though no sync has added them. */
    final Set<String> examined = new TreeSet<>();

    final Path folder;

    ShareState(Path folder) {
        this.folder = folder;
        Json saved = JsonText.parse(SafeFiles.read(folder.resolve("state")));
        id = saved.text("id");
        url = saved.text("url");
        tip = Tip.of(saved.get("tip"));
        pending = Tip.of(saved.get("pending"));
        batch = saved.number("batch");
        pendingBatch = saved.number("pending_batch");
        syncedAt = saved.number("synced_at");
        rules = saved.number("rules");
        judged = saved.number("judged");
        outdated = saved.get("outdated").isTrue();
        readsNotes = saved.get("reads_notes").isTrue();
        examined.addAll(saved.get("examined").texts());
        saved.get("read").fields().forEach((clone, end) -> read.put(clone, Tip.of(end)));
    }

    static ShareState of(Remote remote) {
        return new ShareState(folderOf(remote));
    }

    private static Path folderOf(Remote remote) {
        return folderOf(remote.repository(), remote.url());
    }

    static Path folderOf(Repository repository, String address) {
        return Store.of(repository).share(Long.toHexString(Hashes.text(address)));
    }

    /** Whether a row is among some that were sent. Titles are chosen anew, so any of a sent session's counts. */
    static boolean isAmong(LedgerRow row, Set<Long> sent) {
        return sent.contains(
                row.table() == Table.TITLE_RECORDS ? LedgerRow.identityOfSession(row.sessionId()) : row.identity());
    }

    /** Whether a row was sent, be it only as a turn's outline. */
    static boolean hasLeft(LedgerRow row, Set<Long> sent) {
        return sent.contains(row.identity())
                || (row.table() == Table.TURN_RECORDS
                        && sent.contains(row.outline().identity()));
    }

    /** What {@link Rows#SEEN} has of a row: its identity, and its record's key, which is the same in every ledger. */
    static Stream<Long> marksOf(LedgerRow row) {
        return Stream.concat(
                Stream.of(row.identity()), row.recordKey().stream().map(key -> Hashes.text(key.toString())));
    }

    /** Brought up to date with the remote's refs. A remote whose address has changed is known by this clone's ref on it. */
    static ShareState of(Remote remote, Map<String, String> refs) {
        Path folder = folderOf(remote);
        if (!Files.exists(folder)) {
            all(remote.repository()).stream()
                    .filter(other -> refs.containsKey(other.ref()))
                    .findFirst()
                    .ifPresent(moved -> SafeFiles.move(moved.folder, folder));
        }
        if (!Files.exists(folder)) {
            recover(folder, remote.repository());
        }
        ShareState state = new ShareState(folder);
        state.url = remote.url();
        state.reconcile(refs);
        return state;
    }

    /** Under a new id, the clone could no longer take back what it has shared. */
    private static void recover(Path folder, Repository repository) {
        new CopyWriter(repository)
                .own()
                .map(copy -> new SharedRef(new SharedRef(folder).placeIn(copy.shares())))
                .ifPresent(kept -> kept.copyTo(Store.of(repository).shares(), Map.of()));
    }

    static List<ShareState> all(Repository repository) {
        return SafeFiles.list(Store.of(repository).shares()).stream()
                .map(ShareState::new)
                .toList();
    }

    /** Leaves out the states that were inherited from another clone, or whose remote was found cleared, until that remote is used again. */
    static List<ShareState> withAddress(Repository repository) {
        return all(repository).stream().filter(state -> !state.url.isEmpty()).toList();
    }

    String ref() {
        return Remote.PACKS + id;
    }

    void save() {
        Saved saved = new Saved(
                id,
                url,
                tip,
                pending,
                batch,
                pendingBatch,
                syncedAt,
                rules,
                judged,
                outdated,
                readsNotes,
                examined,
                read);
        UserState.writePrivately(SafeFiles.createFolder(folder).resolve("state"), JsonText.write(saved) + "\n");
    }

    /** Learns from the remote's refs whether an interrupted push arrived, and whether a copy of this clone has used its id. */
    private void reconcile(Map<String, String> refs) {
        String found = refs.getOrDefault(ref(), "");
        if (!pending.commit().isEmpty() && found.equals(pending.commit())) {
            arrived();
        } else if (id.isEmpty() || (!found.isEmpty() && !found.equals(tip.commit()))) {
            // What was sent stays on a ref that is now another clone's.
            add(Rows.SEEN, rows(Rows.SENT));
            add(Rows.FORMER, rows(Rows.SENT));
            id = new Ulid().at(Instant.now());
            tip = Tip.NONE;
            pending = Tip.NONE;
        }
    }

    void arrived() {
        add(Rows.SENT, rows(Rows.PENDING));
        tip = pending;
        batch = pendingBatch;
        outdated = false;
        pending = Tip.NONE;
        save();
    }

    Set<Long> rows(Rows kind) {
        return file(kind).read();
    }

    void add(Rows kind, Collection<Long> more) {
        file(kind).add(more.stream().mapToLong(Long::longValue));
    }

    void set(Rows kind, Collection<Long> rows) {
        file(kind).set(rows.stream().mapToLong(Long::longValue).toArray());
    }

    /** The rows that another clone's packs had when they were read, whether or not the ledger had them already. */
    RowSetFile heldBy(String clone) {
        return new RowSetFile(folder.resolve("held"), clone);
    }

    RowSetFile file(Rows kind) {
        return new RowSetFile(folder, kind.name().toLowerCase(Locale.ROOT));
    }
}
