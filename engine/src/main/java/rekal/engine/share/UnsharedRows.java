package rekal.engine.share;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.git.Repository;
import rekal.capture.ledger.FileState;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.Receipt;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.SessionNames;
import rekal.capture.ledger.Table;
import rekal.capture.session.Hashes;
import rekal.engine.copy.CopyFolder;
import rekal.engine.copy.DataFolder;

/**
 * The rows that pass the {@link Gate}, and that no pack on the remote has yet.
 *
 * @param identities those of the rows
 * @param sessions the ids of the sessions that were judged
 * @param signatures one for each family that was judged. It changes when the family grows or has other commits, so a
 *     family whose signature was sent need not be judged again
 */
record UnsharedRows(Set<Long> identities, List<String> sessions, Set<Long> signatures) {
    static final UnsharedRows NONE = new UnsharedRows(Set.of(), List.of(), Set.of());

    /**
     * @param sent what this clone's packs hold
     * @param seen what other clones' packs hold
     */
    static UnsharedRows find(
            Repository repository, Ledger ledger, Set<Long> sent, Set<Long> seen, ChosenFamilies chosen) {
        Gate gate = new Gate(repository, ledger, CommitTurns.Use.PASSING_ON);
        // Another clone has sent it, and may since have forgotten words of it that this one still has.
        Predicate<LedgerRow> othersHave =
                row -> !sent.contains(row.identity()) && ShareState.marksOf(row).anyMatch(seen::contains);
        Set<String> borrowed = borrowedSessions(repository, ledger);
        Map<String, Long> lastBatches = SealedRows.lastOwnBatches(ledger);
        UnsharedRows found = new UnsharedRows(new HashSet<>(), new ArrayList<>(), new HashSet<>());
        for (CommitStories.Family family : chosen.families()) {
            String root = family.root().id();
            // Zero for a teammate's family.
            long batch = Collections.max(family.ids().stream()
                    .map(id -> lastBatches.getOrDefault(id, 0L))
                    .toList());
            if (batch == 0 || borrowed.contains(root)) {
                continue;
            }
            long signature = Hashes.text(root
                    + ledger.fingerprint(batch)
                    + new TreeSet<>(family.commits())
                    + (chosen.onlyNotes() ? "notes" : ""));
            if (chosen.byName() || !sent.contains(signature)) {
                Map<String, SessionRows> rows = SessionRows.read(ledger, family.ids(), SealedRows.Origin.THIS_CLONE);
                CommitStories.Story story = chosen.stories().of(family, ledger);
                found.sessions.addAll(family.ids());
                Set<Long> passing = chosen.byName()
                        ? gate.passingByName(story, rows, othersHave)
                        : gate.passing(story, rows, othersHave);
                found.identities.addAll(
                        chosen.onlyNotes() ? WithoutTalk.identitiesOf(rows.values(), passing, sent) : passing);
                if (!chosen.byName()) {
                    found.signatures.add(signature);
                }
            }
        }
        found.identities.removeIf(row -> sent.contains(row) || seen.contains(row));
        return found;
    }

    /**
     * The sessions that were restored from the copy of a clone which still exists, and whose transcripts this clone
     * does not read. The other clone shares them, since only it learns what is rewound.
     */
    static Set<String> borrowedSessions(Repository repository, Ledger ledger) {
        List<String> lenders =
                new DataFolder(repository.environment()).each(copy -> !copy.isGone(), CopyFolder::id, _ -> {});
        Set<Long> batches = Receipt.all(ledger).stream()
                .filter(receipt -> receipt.kind().equals("merge") && lenders.contains(receipt.cloneId()))
                .map(Receipt::batch)
                .collect(Collectors.toSet());
        if (batches.isEmpty()) {
            return Set.of();
        }
        Set<String> read = FileState.all(ledger).stream()
                .flatMap(file -> Stream.ofNullable(file.family()))
                .collect(Collectors.toSet());
        return SealedRows.all(ledger, Table.SESSION_RECORDS).stream()
                .filter(row -> batches.contains(row.batch()))
                .map(row -> row.record().sessionId())
                .filter(id -> !read.containsAll(new SessionNames(ledger).familiesOf(List.of(id))))
                .collect(Collectors.toSet());
    }
}
