package rekal.engine.share;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import rekal.capture.Progress;
import rekal.capture.git.Git;
import rekal.capture.git.Repository;
import rekal.capture.ledger.BadInput;
import rekal.capture.ledger.Batch;
import rekal.capture.ledger.Canonical;
import rekal.capture.ledger.ChainHead;
import rekal.capture.ledger.Erasure;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.SyncedRows;
import rekal.capture.redact.ForgottenSecrets;
import rekal.capture.store.FileMutex;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.engine.core.IndexUpdater;
import rekal.engine.integrity.Purge;
import rekal.engine.merge.Merger;

/** One sync. Hold the sharing lock. */
final class Syncer {
    /** Small packs are stored together up to about so much, since each batch costs some scans of the ledger and a flush. */
    private static final long BATCH_CHARACTERS = 4 << 20;

    private static final int ROW_CHARACTERS = 400;

    private final Repository repository;
    private final Store store;
    private final Remote remote;
    private final Map<String, String> refs;
    private final ShareState state;
    private final Erasure erasure = new Erasure();
    private final List<String> refused = new ArrayList<>();
    private final LongStream.Builder seen = LongStream.builder();
    private int packs;

    /** Packs of one chain that are read and not yet stored, and their size. */
    private final List<Pack> unstored = new ArrayList<>();

    private long characters;

    Syncer(Remote remote) {
        this.remote = remote;
        repository = remote.repository();
        store = Store.of(repository);
        refs = remote.list(remote.name(), Remote.PACKS + "*");
        state = ShareState.of(remote, refs);
        if (!state.readsNotes) {
            state.read.clear();
            state.readsNotes = true;
        }
    }

    Incoming run(Progress progress) {
        refs.keySet().removeIf(ref -> !ref.startsWith(Remote.PACKS) || ref.equals(state.ref()));
        int clones = refs.size();
        new GoneRefs(state).update(refs.keySet(), Instant.now());
        refs.entrySet()
                .removeIf(ref -> state.read
                        .getOrDefault(cloneOf(ref.getKey()), Tip.NONE)
                        .commit()
                        .equals(ref.getValue()));
        Incoming incoming = refs.isEmpty()
                ? new Incoming(remote.label(), clones, 0, 0, 0, 0, 0, List.of())
                : take(clones, progress);
        state.syncedAt = System.currentTimeMillis();
        state.save();
        return incoming;
    }

    private static String cloneOf(String ref) {
        return ref.substring(Remote.PACKS.length());
    }

    private Incoming take(int clones, Progress progress) {
        remote.fetch(remote.url(), Map.copyOf(refs)).forEach((ref, reason) -> {
            refs.remove(ref);
            refused.add(ref + ": git cannot fetch it: " + reason);
        });
        try (FileMutex.Held _ = store.lock(Store.Lock.LEDGER).exclusive()) {
            Merger merger;
            boolean holdsForgotten;
            try (Ledger ledger = Ledger.forWriting(store)) {
                merger = new Merger(ledger, repository);
                for (String ref : refs.keySet()) {
                    chain(ref, merger, ledger, progress);
                }
                new ChainHead(repository).advance(ledger);
                holdsForgotten = mayHoldForgottenText(ledger);
            }
            if (!erasure.isEmpty()) {
                Purge.run(repository, erasure, progress);
            }
            if (holdsForgotten) {
                // A teammate's packs may still hold what was forgotten here.
                SafeFiles.discard(store.packs());
            }
            IndexUpdater.catchUp(repository, progress);
            state.file(ShareState.Rows.SEEN).add(seen.build());
            return new Incoming(
                    remote.label(),
                    clones,
                    packs,
                    merger.sessions(),
                    merger.turns(),
                    merger.notes(),
                    erasure.records().size(),
                    refused);
        }
    }

    private boolean mayHoldForgottenText(Ledger ledger) {
        if (ForgottenSecrets.of(repository).exist() || SyncedRows.anyLostText(ledger)) {
            return true;
        }
        return Erasure.anySince(ledger, 0)
                && state.file(ShareState.Rows.SEEN)
                        .hasAny(ErasedRows.since(ledger, 0).mapToLong(LedgerRow::identity));
    }

    /** Takes the packs of one ref that are new. Its state moves on only as far as none was refused. */
    private void chain(String ref, Merger merger, Ledger ledger, Progress progress) {
        Git git = remote.cache().git();
        Git.Result listed = git.run("rev-list", "--first-parent", "--reverse", ref, "--");
        List<String> commits = listed.lines();
        if (commits.isEmpty() || !cloneOf(ref).matches(Pack.CLONE_ID)) {
            refused.add(ref + ": it is not a chain of packs");
            return;
        }
        Tip known = state.read.getOrDefault(cloneOf(ref), Tip.NONE);
        Tip tip = commits.indexOf(known.commit()) + 1 == known.number() ? known : Tip.NONE;
        List<String> fresh = commits.subList((int) tip.number(), commits.size());
        List<PackFile> files = PackFile.of(git, fresh);
        boolean whole = true;
        for (int at = 0; at < fresh.size(); at++) {
            String hash = "none";
            try {
                byte[] bytes = files.get(at).read();
                hash = Canonical.hex(bytes);
                Pack pack = Pack.read(bytes);
                pack.requireAfter(cloneOf(ref), tip);
                add(pack, merger, ledger);
                if (pack.unsoundCalls() > 0) {
                    refused.add("some notes in pack " + pack.number() + " of " + ref + ": they are not valid");
                }
            } catch (BadInput bad) {
                refused.add("pack " + (tip.number() + 1) + " of " + ref + ": " + bad.getMessage());
                whole = false;
            }
            tip = new Tip(fresh.get(at), tip.number() + 1, hash);
            if (whole) {
                state.read.put(cloneOf(ref), tip);
            }
            progress.report("Syncing", at + 1L, fresh.size());
        }
        store(merger, ledger);
    }

    private void add(Pack pack, Merger merger, Ledger ledger) {
        // Only the rows of a pack that replaces may take text away.
        if (!unstored.isEmpty()
                && (characters > BATCH_CHARACTERS || unstored.getLast().replaces() != pack.replaces())) {
            store(merger, ledger);
            ledger.trim();
        }
        unstored.add(pack);
        characters += pack.records().stream()
                .mapToLong(row -> ROW_CHARACTERS + row.content().length())
                .sum();
        packs++;
    }

    private void store(Merger merger, Ledger ledger) {
        if (unstored.isEmpty()) {
            return;
        }
        Pack last = unstored.getLast();
        List<LedgerRow> rows =
                unstored.stream().flatMap(pack -> pack.records().stream()).toList();
        unstored.clear();
        characters = 0;
        List<LedgerRow> records = merger.merge(
                IncomingNotes.fitting(rows, ledger), new Batch().from(last.cloneId(), last.number()), "sync");
        records.stream().flatMap(ShareState::marksOf).forEach(seen::add);
        state.heldBy(last.cloneId()).add(records.stream().mapToLong(LedgerRow::identity));
        if (last.replaces()) {
            merger.retract(records, SealedRows.Origin.TEAMMATES, erasure);
        }
    }
}
