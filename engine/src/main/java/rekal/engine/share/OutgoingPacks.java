package rekal.engine.share;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.ledger.Canonical;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.Table;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Titles;

/**
 * The packs of one push or bundle, ready to leave.
 *
 * @param files the bytes of each
 */
record OutgoingPacks(List<Pack> packs, List<byte[]> files) {
    static final OutgoingPacks NONE = new OutgoingPacks(List.of(), List.of());

    /** Packs that go on from the end of a clone's chain. Each of the {@code parts} starts with its session's row. */
    static OutgoingPacks of(List<List<LedgerRow>> parts, String cloneId, Tip start, boolean replaces) {
        List<Pack> packs = new ArrayList<>();
        List<byte[]> files = new ArrayList<>();
        for (List<LedgerRow> rows : Pack.split(parts)) {
            String previous = files.isEmpty() ? start.hash() : Canonical.hex(files.getLast());
            packs.add(new Pack(cloneId, start.number() + packs.size() + 1, previous, replaces, rows, 0));
            files.add(packs.getLast().write());
        }
        return new OutgoingPacks(packs, files);
    }

    Stream<LedgerRow> rows() {
        return packs.stream().flatMap(pack -> pack.records().stream());
    }

    /** As they are before compression. */
    Stream<String> lines() {
        return packs.stream().flatMap(Pack::lines);
    }

    long bytes() {
        return files.stream().mapToLong(file -> file.length).sum();
    }

    List<Outgoing.Part> sessions() {
        return rows()
                .collect(Collectors.groupingBy(LedgerRow::sessionId, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(OutgoingPacks::describe)
                .toList();
    }

    private static Outgoing.Part describe(List<LedgerRow> part) {
        SessionRows rows = new SessionRows(part.getFirst(), part);
        List<String> notes = textsOf(rows, Table.NOTE_RECORDS, Table.NOTE_CORRECTIONS);
        return new Outgoing.Part(
                rows.session().sessionId(),
                rows.session().isSubagent(),
                Stream.concat(
                                rows.of(Table.TITLE_RECORDS).stream().map(LedgerRow::title),
                                notes.stream().map(Titles::shorten))
                        .findFirst()
                        .orElse(""),
                rows.of(Table.TURN_RECORDS).stream()
                        .filter(turn -> !Redactor.isPlaceholder(turn.content()))
                        .map(LedgerRow::turnIndex)
                        .distinct()
                        .sorted()
                        .toList(),
                rows.of(Table.CALL_RECORDS).size(),
                notes.size(),
                Set.copyOf(textsOf(rows, Table.NOTE_CITATIONS)).size());
    }

    private static List<String> textsOf(SessionRows rows, Table... tables) {
        return Stream.of(tables)
                .flatMap(table -> rows.of(table).stream())
                .map(LedgerRow::content)
                .filter(text -> !text.isEmpty() && !Redactor.isPlaceholder(text))
                .toList();
    }
}
