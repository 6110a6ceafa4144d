package rekal.engine.share;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
import rekal.capture.redact.ForgottenSecrets;
import rekal.capture.store.FileMutex;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.engine.core.IndexUpdater;
import rekal.engine.integrity.Purge;
import rekal.engine.merge.Merger;

/** One sync. Hold the sharing lock. */
final class Syncer {
    private final Repository repository;
    private final Store store;
    private final Remote remote;
    private final Map<String, String> refs;
    private final ShareState state;
    private final Erasure erasure = new Erasure();
    private final List<String> refused = new ArrayList<>();
    private final Set<Long> seen = new HashSet<>();
    private int packs;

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
                holdsForgotten = ForgottenSecrets.of(repository).exist()
                        || Withdrawals.erasedSince(ledger, 0)
                                .map(LedgerRow::identity)
                                .anyMatch(state.rows(ShareState.Rows.SEEN)::contains);
            }
            if (!erasure.isEmpty()) {
                Purge.run(repository, erasure, progress);
            }
            if (holdsForgotten) {
                // A teammate's packs may still hold what was forgotten here.
                SafeFiles.discard(store.packs());
            }
            IndexUpdater.catchUp(repository, progress);
            state.add(ShareState.Rows.SEEN, seen);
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
                add(pack, cloneOf(ref), tip, merger, ledger);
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
    }

    private void add(Pack pack, String clone, Tip before, Merger merger, Ledger ledger) {
        pack.requireAfter(clone, before);
        List<LedgerRow> records = merger.merge(
                IncomingNotes.fitting(pack.records(), ledger), new Batch().from(clone, pack.number()), "sync");
        records.stream().flatMap(ShareState::marksOf).forEach(seen::add);
        if (pack.replaces()) {
            merger.retract(records, SealedRows.Origin.TEAMMATES, erasure);
        }
        packs++;
    }
}
