package rekal.engine.share;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.ledger.Erasure;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.SyncedRows;
import rekal.capture.store.Store;

/**
 * Takes over the refs of those who have left, and keeps them true afterwards. Each step starts with a sync, since another clone
 * may have taken back some of the same text. Hold the sharing lock.
 *
 * @param notes hears of each ref that is written without being asked for
 */
record Adoptions(Remote remote, Consumer<String> notes, Progress progress) {
    /** The remotes on which an adopted ref may still hold text that was forgotten since. */
    static List<Remote> awaitingRetraction(Repository repository) {
        return ShareState.withAddress(repository).stream()
                .filter(state -> {
                    AdoptedRefs adopted = new AdoptedRefs(state.folder);
                    return !adopted.all().isEmpty() && Ledger.read(Store.of(repository), adopted::mayHoldLostText);
                })
                .map(state -> Remote.at(repository, state.url))
                .toList();
    }

    /** One for each clone that {@code who} names: a clone's id, its ref, or the address of an author. */
    List<Adopter> prepare(String who) {
        sync();
        String address = remote.pushUrl();
        Map<String, String> refs = remote.list(address, Remote.PACKS + "*");
        List<Adopter> adopters = clonesOf(who).stream()
                .map(clone -> new Adopter(remote, address, refs, clone))
                .toList();
        adopters.forEach(Adopter::requireWritable);
        return adopters;
    }

    /** Only clones whose packs were read from this very remote. A bundle or an import has an id too, and is not passed on. */
    private List<String> clonesOf(String who) {
        ShareState state = ShareState.of(remote);
        Set<String> known = new HashSet<>(state.read.keySet());
        known.addAll(new AdoptedRefs(state.folder).all().keySet());
        String id = who.startsWith(Remote.PACKS) ? who.substring(Remote.PACKS.length()) : who;
        if (id.equals(state.id)) {
            throw new RekalException(id + " is this clone's own id. 'rekal push' writes its ref.");
        }
        List<String> clones = known.contains(id) ? List.of(id) : withSessionsOf(who, known, state);
        if (clones.isEmpty()) {
            throw new RekalException(
                    "this clone has read no packs of '" + who + "' from " + remote.label()
                            + ". Name an author's address or a clone's id. In 'rekal query', a session has them as user_email and shared_by.");
        }
        return clones;
    }

    private List<String> withSessionsOf(String email, Set<String> clones, ShareState state) {
        List<String> sessions = Ledger.read(
                store(), ledger -> SyncedRows.ofAuthor(ledger, email).sessions());
        return clones.stream()
                .filter(clone -> state.heldBy(clone).hasAny(sessions.stream().mapToLong(LedgerRow::identityOfSession)))
                .sorted()
                .toList();
    }

    /** Writes each adopted ref again that is gone, or holds text that has been lost here. One that fails does not stop the others. */
    void keepTrue() {
        Map<String, AdoptedRefs.Compared> adopted = new AdoptedRefs(ShareState.of(remote).folder).all();
        if (adopted.isEmpty()) {
            return;
        }
        String address = remote.pushUrl();
        if (due(adopted, remote.list(address, Remote.PACKS + "*")).isEmpty()) {
            return;
        }
        sync();
        Map<String, String> refs = remote.list(address, Remote.PACKS + "*");
        List<RekalException> failures = new ArrayList<>();
        for (String clone : due(adopted, refs)) {
            try {
                keepTrue(new Adopter(remote, address, refs, clone), clone);
            } catch (RekalException failure) {
                failures.add(failure);
            }
        }
        if (!failures.isEmpty()) {
            throw failures.getFirst();
        }
    }

    private void keepTrue(Adopter adopter, String clone) {
        try {
            adopter.requireWritable();
        } catch (RekalException refusal) {
            // Trying again would not help, and the remote has nothing that it should not.
            adopter.leaveGone();
            notes.accept(RekalException.reason(refusal));
            return;
        }
        adopter.send();
        if (adopter.rewrites()) {
            notes.accept("wrote the adopted " + Remote.PACKS + clone + " on " + remote.label()
                    + " anew. Teammates' stores follow at their next sync.");
        }
    }

    /** Any erasure counts, since a ref may also hold rows that the ledger had from elsewhere first. */
    private List<String> due(Map<String, AdoptedRefs.Compared> adopted, Map<String, String> refs) {
        return Ledger.read(
                store(),
                ledger -> adopted.entrySet().stream()
                        .filter(ref -> !ref.getValue().commit().equals(refs.get(Remote.PACKS + ref.getKey()))
                                || Erasure.anySince(ledger, ref.getValue().batchIn(ledger)))
                        .map(Map.Entry::getKey)
                        .toList());
    }

    private void sync() {
        new Syncer(remote).run(progress).refused().forEach(pack -> notes.accept("refused " + pack + "."));
    }

    private Store store() {
        return Store.of(remote.repository());
    }
}
