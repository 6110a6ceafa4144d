package rekal.engine.share;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.git.Git;
import rekal.capture.git.Repository;
import rekal.capture.ledger.ChainHead;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.SyncedRows;
import rekal.capture.redact.ForgottenSecrets;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/**
 * Makes one ref of another clone true to this ledger, in two steps as {@link Pusher} does. A ref that is there and has lost
 * nothing is left as it is, so its owner can come back to it. Sync first, and hold the sharing lock throughout.
 */
final class Adopter {
    private record Reading(AdoptedRows rows, ChainHead.Mark ledger) {}

    private final Remote remote;
    private final Repository repository;
    private final Store store;
    private final String address;
    private final String clone;
    private final String ref;
    private final ShareState state;

    /** The ref's commit on the remote, or empty. */
    private final String found;

    private final Reading reading;
    private @Nullable OutgoingPacks packs;

    /** {@code refs} are those at the {@code address} that is pushed to. */
    Adopter(Remote remote, String address, Map<String, String> refs, String clone) {
        this.remote = remote;
        this.address = address;
        this.clone = clone;
        repository = remote.repository();
        store = Store.of(repository);
        ref = Remote.PACKS + clone;
        state = ShareState.of(remote);
        found = refs.getOrDefault(ref, "");
        List<LedgerRow> packed = isGone() ? List.of() : fetchRows();
        reading = Ledger.read(store, ledger -> {
            Set<Long> held = state.heldBy(clone).read();
            SyncedRows synced = SyncedRows.among(ledger, held);
            return new Reading(
                    isGone()
                            ? AdoptedRows.ofLedger(synced, held, repository)
                            : AdoptedRows.ofPacks(packed, synced, held, repository),
                    new ChainHead.Mark(ledger.lastBatch(), ledger.fingerprint(ledger.lastBatch())));
        });
    }

    private boolean isGone() {
        return found.isEmpty();
    }

    private List<LedgerRow> fetchRows() {
        if (!state.read.getOrDefault(clone, Tip.NONE).commit().equals(found)) {
            throw new RekalException(
                    ref + " on " + remote.label()
                            + " has packs that this clone has not read, so it was left as it is. 'rekal sync' names any that it refuses.");
        }
        try {
            remote.fetch(address, Map.of(ref, found)).values().forEach(reason -> {
                throw new RekalException("cannot fetch " + ref + " from " + remote.label() + ": " + reason);
            });
            Git git = remote.cache().git();
            List<LedgerRow> rows = new ArrayList<>();
            PackFile.of(
                            git,
                            git.require("rev-list", "--first-parent", "--reverse", found, "--")
                                    .lines())
                    .forEach(file -> rows.addAll(Pack.read(file.read()).records()));
            return rows;
        } finally {
            // These packs may hold what was forgotten here.
            SafeFiles.discard(store.packs());
        }
    }

    /** Fails if the ref is gone, and may not be written again. */
    void requireWritable() {
        if (!isGone()) {
            return;
        }
        String gone = ref + " is gone from " + remote.label() + ", and ";
        if (reading.rows().parts().isEmpty()) {
            throw new RekalException(gone + "this ledger has nothing that came from it. Another teammate's may.");
        }
        if (!remote.mayGetMore()) {
            throw new RekalException(gone + "nothing is shared there now.");
        }
        ForgottenSecrets.of(repository).requireRecognised();
    }

    boolean rewrites() {
        return isGone() || reading.rows().lostText();
    }

    private OutgoingPacks packs() {
        if (packs == null) {
            packs = OutgoingPacks.of(reading.rows().parts(), clone, Tip.NONE, true);
        }
        return packs;
    }

    Adoption adoption() {
        return new Adoption(
                clone,
                reading.rows().authors(),
                isGone(),
                new Outgoing(
                        remote.label(),
                        ref,
                        false,
                        rewrites(),
                        repository.settings().sharesOnlyNotes(),
                        packs().sessions(),
                        packs().bytes(),
                        HeldNotes.NONE));
    }

    /** Writes the ref if it needs that, unless it has moved since it was read. From then on it counts as adopted. */
    void send() {
        if (!rewrites()) {
            noteAt(found);
            return;
        }
        Tip tip = remote.commit(packs().files(), Tip.NONE);
        remote.push(address, tip.commit(), ref, found);
        noteAt(tip.commit());
        // Read again, as another ref of the same push may have been written meanwhile.
        ShareState present = ShareState.of(remote);
        present.read.put(clone, tip);
        present.save();
    }

    /** Notes that a ref which is gone stays so, and therefore holds no text that is to be taken back. */
    void leaveGone() {
        noteAt("");
    }

    private void noteAt(String commit) {
        new AdoptedRefs(state.folder).put(clone, new AdoptedRefs.Compared(commit, reading.ledger()));
    }
}
