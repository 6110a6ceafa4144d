package rekal.engine.share;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import rekal.capture.RekalException;
import rekal.capture.git.Git;
import rekal.capture.ledger.BadInput;
import rekal.capture.ledger.Erasure;
import rekal.capture.ledger.Ledger;
import rekal.capture.redact.ForgottenSecrets;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.capture.text.Shell;
import rekal.engine.merge.Merger;

/**
 * Learns which rows the other clones' packs on a remote hold, before a push sends any. An earlier clone may have shared the same
 * turns, and forgotten words of them that the transcripts still have. If a pack cannot be read, nobody can know, and the push ends.
 */
record OthersPacks(Remote remote, String address, ShareState state) {
    /** Returns whether there was any pack that had not been looked at. */
    boolean note(Map<String, String> refs) {
        Set<String> known = new HashSet<>(state.examined);
        state.read.values().forEach(tip -> known.add(tip.commit()));
        Map<String, String> unread = new TreeMap<>(refs);
        unread.entrySet()
                .removeIf(ref -> !ref.getKey().startsWith(Remote.PACKS)
                        || ref.getKey().equals(state.ref())
                        || known.contains(ref.getValue()));
        if (unread.isEmpty()) {
            return false;
        }
        remote.fetch(address, unread).forEach((ref, reason) -> {
            throw refusal("git cannot fetch " + ref + ": " + reason, "Try again when that is mended.");
        });
        Store store = Store.of(remote.repository());
        boolean hasForgotten = Ledger.read(store, ledger -> {
            Merger merger = new Merger(ledger, remote.repository());
            state.add(
                    ShareState.Rows.SEEN,
                    unread.keySet().stream()
                            .flatMap(ref -> marksIn(ref, known, merger).stream())
                            .toList());
            return !Erasure.remains(ledger).isEmpty();
        });
        state.examined.addAll(unread.values());
        state.examined.retainAll(refs.values());
        if (hasForgotten || ForgottenSecrets.of(remote.repository()).exist()) {
            // The fetched packs may hold what was forgotten here.
            SafeFiles.discard(store.packs());
        }
        return true;
    }

    private List<Long> marksIn(String ref, Set<String> known, Merger merger) {
        Git git = remote.cache().git();
        String revisions =
                ref + "\n" + known.stream().map(commit -> "^" + commit + "\n").collect(Collectors.joining());
        List<Long> marks = new ArrayList<>();
        try {
            for (PackFile file : PackFile.of(
                    git,
                    git.raw(revisions, "rev-list", "--ignore-missing", "--stdin")
                            .lines())) {
                merger.localized(Pack.read(file.read()).records()).stream()
                        .flatMap(ShareState::marksOf)
                        .forEach(marks::add);
            }
        } catch (BadInput bad) {
            throw refusal(
                    "a pack of " + ref + " cannot be read: " + bad.getMessage(),
                    "If it is damaged, delete it with 'git push " + Shell.quoted(remote.label()) + " --delete "
                            + Shell.quoted(ref) + "'; its clone sends it again.");
        }
        return marks;
    }

    private RekalException refusal(String cause, String advice) {
        return new RekalException("nothing was shared, since rekal cannot tell what other clones have taken back from "
                + remote.label() + ": " + cause + "\n" + advice);
    }
}
