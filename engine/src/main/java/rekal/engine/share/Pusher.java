package rekal.engine.share;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.ledger.Canonical;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.Table;
import rekal.capture.store.PrivateRepository;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/** One push. Hold the sharing lock. */
final class Pusher {
    /** A pack is closed once it has so much text, well below what a reader refuses. */
    private static final long PACK_CHARACTERS = 16 << 20;

    private static final int ROW_CHARACTERS = 400;
    private static final long HASH_CHARACTERS = 21;

    private final Repository repository;
    private final Remote remote;
    private final String address;
    private final Map<String, String> refs;
    private final ShareState state;
    private final Set<Long> sent;
    private final List<List<LedgerRow>> parts = new ArrayList<>();
    private final List<Pack> packs = new ArrayList<>();
    private final List<byte[]> files = new ArrayList<>();
    private final Set<Long> signatures = new HashSet<>();
    private final Set<Long> withdrawn;
    private boolean onlyRetracts;
    private boolean rewrites;
    private boolean sendsNewRows;
    private long batch;

    Pusher(Remote remote) {
        this.remote = remote;
        repository = remote.repository();
        address = remote.pushUrl();
        refs = remote.list(address, Remote.PACKS + "*", Remote.HEADS + "*");
        state = ShareState.of(remote, refs);
        sent = state.rows(ShareState.Rows.SENT);
        withdrawn = state.rows(ShareState.Rows.WITHDRAWN);
        if (sent.isEmpty()) {
            state.rules = Gate.RULES;
        }
    }

    /** Empty if it was not approved. With nothing to send, nobody is asked. */
    Optional<Outgoing> push(CommitStories stories, Predicate<Outgoing> approved) {
        return run(() -> stories, approved);
    }

    /** Takes back what should not be on the remote, and sends nothing new. Most often that needs no stories. */
    Optional<Outgoing> retract(Supplier<CommitStories> stories) {
        onlyRetracts = true;
        return run(stories, _ -> true);
    }

    private Optional<Outgoing> run(Supplier<CommitStories> telling, Predicate<Outgoing> approved) {
        String found = refs.getOrDefault(state.ref(), "");
        boolean first = sent.isEmpty();
        // The remote may have lost the ref, as to a mirror push.
        rewrites = state.outdated || !state.tip.commit().equals(found);
        Store store = Store.of(repository);
        Set<String> inDoubt = Ledger.read(store, ledger -> new Withdrawals(ledger, state, sent).sessionsInDoubt());
        CommitStories stories = onlyRetracts && inDoubt.isEmpty() ? null : telling.get();
        // The families are found first, as that may need the store's lock.
        List<CommitStories.Family> families =
                stories == null ? List.of() : stories.familiesOf(stories.reachedFrom(remote.codeTips(refs)), inDoubt);
        List<List<LedgerRow>> chosen = Ledger.read(store, ledger -> choose(ledger, stories, families, inDoubt));
        if (sendsNewRows && new OthersPacks(remote, address, state).note(refs)) {
            chosen = Ledger.read(store, ledger -> choose(ledger, stories, families, inDoubt));
        }
        parts.addAll(chosen);
        pack();
        Outgoing outgoing = new Outgoing(
                remote.label(),
                state.ref(),
                first,
                rewrites,
                parts.stream().map(Pusher::describe).toList(),
                files.stream().mapToLong(file -> file.length).sum());
        if (packs.isEmpty()) {
            state.add(ShareState.Rows.SENT, first ? Set.of() : signatures);
            state.batch = batch;
            state.pending = Tip.NONE;
        } else if (approved.test(outgoing)) {
            send(found);
        } else {
            // With the same id, the next push sends the very bytes that were shown.
            state.save();
            return Optional.empty();
        }
        // Only now, so that after an interrupted push the same rows are found again.
        state.add(ShareState.Rows.WITHDRAWN, withdrawn);
        state.rules = Gate.RULES;
        state.judged = batch;
        state.save();
        new SharesInCopy(repository).keep(state);
        return Optional.of(outgoing);
    }

    /** The lines of the packs that {@link #push} has made, as they are before compression. */
    Stream<String> lines() {
        return packs.stream().flatMap(Pack::lines);
    }

    private List<List<LedgerRow>> choose(
            Ledger ledger, @Nullable CommitStories stories, List<CommitStories.Family> families, Set<String> inDoubt) {
        Gate gate = onlyRetracts ? Gate.forRetraction(repository, ledger) : Gate.open(repository, ledger, false);
        UnsharedChanges shareable = new UnsharedChanges(ledger);
        batch = ledger.lastBatch();
        rewrites |= UnsharedChanges.erasedSince(ledger, state.batch)
                .anyMatch(record -> UnsharedChanges.wasSent(record, sent));
        Withdrawals withdrawals = new Withdrawals(ledger, state, sent);
        rewrites |= withdrawals.holdToolOutput();
        Set<String> grown = new LinkedHashSet<>();
        Set<Long> seen = state.rows(ShareState.Rows.SEEN);
        // Another clone has sent it, and may since have forgotten words of it that this one still has.
        Predicate<LedgerRow> othersHave = record -> !sent.contains(record.identity())
                && UnsharedChanges.marksOf(record).anyMatch(seen::contains);
        Set<String> borrowed = new Restorer(repository, _ -> {}).borrowedSessions(ledger);
        Set<Long> passing = new HashSet<>();
        for (CommitStories.Family family : families) {
            Optional<Long> signature = shareable
                    .signature(family)
                    .filter(known -> !onlyRetracts && !sent.contains(known))
                    .filter(_ -> !borrowed.contains(family.root().id()));
            boolean isInDoubt = family.members().stream().anyMatch(member -> inDoubt.contains(member.id()));
            if (signature.isEmpty() && !isInDoubt) {
                continue;
            }
            CommitStories.Story story = requireNonNull(stories).of(family, ledger);
            if (isInDoubt) {
                rewrites |= withdrawn.addAll(gate.withdrawn(family, story, sent, withdrawals.areOfEarlierRules()));
            }
            if (signature.isPresent()) {
                signatures.add(signature.get());
                passing.addAll(gate.passing(family, story, othersHave));
                family.members().forEach(member -> grown.add(member.id()));
            }
        }
        passing.removeAll(sent);
        passing.removeAll(seen);
        sendsNewRows = !passing.isEmpty();
        return Stream.concat(rewrites ? shareable.sessionsAmong(sent).stream() : Stream.empty(), grown.stream())
                .distinct()
                .map(id -> gate.part(
                        id,
                        row -> passing.contains(row) || (rewrites && sent.contains(row)),
                        row -> passing.contains(row) || sent.contains(row),
                        withdrawn))
                .filter(part -> !part.isEmpty())
                .toList();
    }

    private void pack() {
        List<LedgerRow> records = new ArrayList<>();
        long characters = 0;
        for (List<LedgerRow> part : parts) {
            for (LedgerRow record : part) {
                if (characters > PACK_CHARACTERS) {
                    close(records);
                    characters = 0;
                    // A session that runs on into the next pack opens it with its own row again.
                    if (record.table() != Table.SESSION_RECORDS) {
                        records.add(part.getFirst());
                    }
                }
                records.add(record);
                characters += ROW_CHARACTERS + record.content().length() + HASH_CHARACTERS * record.lineHashes().length;
            }
        }
        if (!records.isEmpty()) {
            close(records);
        }
    }

    private void close(List<LedgerRow> records) {
        Tip start = rewrites ? Tip.NONE : state.tip;
        packs.add(new Pack(
                state.id,
                start.number() + packs.size() + 1,
                files.isEmpty() ? start.hash() : Canonical.hex(files.getLast()),
                rewrites,
                List.copyOf(records)));
        files.add(packs.getLast().write());
        records.clear();
    }

    private void send(String found) {
        Tip tip = rewrites ? Tip.NONE : state.tip;
        if (rewrites) {
            SafeFiles.discard(Store.of(repository).packs());
        } else if (!found.isEmpty()) {
            remote.fetch(address, Map.of(state.ref(), found)).values().forEach(reason -> {
                throw new RekalException("cannot fetch this clone's packs from " + remote.label() + ": " + reason);
            });
        }
        PrivateRepository cache = remote.cache();
        Map<String, String> identity = remote.identity();
        for (byte[] pack : files) {
            String blob = cache.git()
                    .raw(new String(pack, ISO_8859_1), "hash-object", "-w", "--stdin")
                    .output()
                    .strip();
            String tree = cache.git()
                    .raw("100644 blob " + blob + "\t" + Remote.FILE + "\n", "mktree")
                    .output()
                    .strip();
            tip = new Tip(
                    cache.commit(
                            tree,
                            Optional.of(tip.commit()).filter(parent -> !parent.isEmpty()),
                            "Pack " + (tip.number() + 1) + "\n",
                            identity),
                    tip.number() + 1,
                    Canonical.hex(pack));
        }
        state.set(
                ShareState.Rows.PENDING,
                Stream.concat(
                                signatures.stream(),
                                parts.stream().flatMap(List::stream).map(LedgerRow::identity))
                        .toList());
        state.pending = tip;
        state.pendingBatch = batch;
        state.save();
        remote.push(address, tip.commit(), state.ref(), found);
        state.arrived();
    }

    private static Outgoing.Part describe(List<LedgerRow> part) {
        Map<Table, List<LedgerRow>> tables = part.stream().collect(Collectors.groupingBy(LedgerRow::table));
        return new Outgoing.Part(
                part.getFirst().sessionId(),
                part.getFirst().isSubagent(),
                tables.getOrDefault(Table.TITLE_RECORDS, List.of()).stream()
                        .map(title -> title.title())
                        .findFirst()
                        .orElse(""),
                tables.getOrDefault(Table.TURN_RECORDS, List.of()).stream()
                        .filter(turn -> !turn.isForgotten())
                        .map(turn -> turn.turnIndex())
                        .distinct()
                        .sorted()
                        .toList(),
                tables.getOrDefault(Table.CALL_RECORDS, List.of()).size());
    }
}
