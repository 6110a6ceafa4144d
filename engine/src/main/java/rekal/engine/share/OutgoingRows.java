package rekal.engine.share;

import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import rekal.capture.git.Repository;
import rekal.capture.ledger.ForgottenHere;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.NewRows;
import rekal.capture.ledger.Table;
import rekal.capture.redact.Redactor;
import rekal.capture.session.TitleKind;
import rekal.capture.session.Titles;
import rekal.engine.migration.MisreadRows;

/**
 * Gives rows the form in which they leave the machine: redacted by today's rules, without tool output, and under a
 * title that quotes nothing that stays behind. For one open ledger.
 */
final class OutgoingRows {
    private final Redactor redactor;
    private final Predicate<LedgerRow> forgottenElsewhere;

    OutgoingRows(Repository repository, Ledger ledger) {
        redactor = Redactor.of(repository);
        forgottenElsewhere = ForgottenHere.of(repository).inAnotherClone(ledger);
    }

    /**
     * The session's own row, a title, and the wanted rows. Empty if no row is wanted.
     *
     * @param wanted the rows to send, all of which the {@link Gate} has passed, now or earlier
     * @param shared the identities of all rows that the reader will have afterwards
     */
    List<LedgerRow> of(SessionRows stored, Predicate<LedgerRow> wanted, Set<Long> shared) {
        return among(stored.rows().stream(), stored, wanted, shared);
    }

    /** The same for a pack, which may also want the outlines of the turns that are not shared. */
    List<LedgerRow> withOutlines(SessionRows stored, Predicate<LedgerRow> wanted, Set<Long> shared) {
        Stream<LedgerRow> outlines = stored.latestTurns().stream()
                .filter(turn -> !shared.contains(turn.identity()))
                .map(LedgerRow::outline);
        return among(Stream.concat(outlines, stored.rows().stream()), stored, wanted, shared);
    }

    private List<LedgerRow> among(
            Stream<LedgerRow> candidates, SessionRows stored, Predicate<LedgerRow> wanted, Set<Long> shared) {
        List<LedgerRow> chosen = candidates
                .filter(row -> row.table() != Table.TITLE_RECORDS && wanted.test(row))
                .toList();
        if (chosen.isEmpty()) {
            return List.of();
        }
        // Choosing the title needs the redacted turns too, and redacting is the costly part.
        IdentityHashMap<LedgerRow, LedgerRow> done = new IdentityHashMap<>();
        UnaryOperator<LedgerRow> redact = row -> done.computeIfAbsent(row, _ -> redact(stored.session(), row));
        return Stream.of(Stream.of(stored.session()), title(stored, shared, redact).stream(), chosen.stream())
                .flatMap(rows -> rows)
                .map(redact)
                .toList();
    }

    private LedgerRow redact(LedgerRow session, LedgerRow row) {
        return forgottenElsewhere.test(row)
                ? row.forgotten()
                : row.withContent(MisreadRows.typed(session, row))
                        .withError(null)
                        .mapWords(redactor::redact);
    }

    /**
     * A stored title may have been made from any turn. So it is used only if it quotes a shared turn, or if all turns
     * are shared unchanged. Otherwise the start of a shared turn becomes the title.
     */
    private Optional<LedgerRow> title(SessionRows stored, Set<Long> shared, UnaryOperator<LedgerRow> redact) {
        List<LedgerRow> turns = stored.latestTurns();
        Map<Long, String> sharedTexts = new LinkedHashMap<>();
        turns.stream()
                .filter(turn -> shared.contains(turn.identity()))
                .forEach(turn ->
                        sharedTexts.put(turn.identity(), redact.apply(turn).content()));
        if (sharedTexts.isEmpty()) {
            return Optional.empty();
        }
        boolean allUnchanged = turns.stream()
                .allMatch(turn -> !Redactor.isPlaceholder(turn.content())
                        && turn.content().equals(sharedTexts.getOrDefault(turn.identity(), "")));
        List<String> lines = sharedTexts.values().stream().map(Titles::oneLine).toList();
        return stored.of(Table.TITLE_RECORDS).reversed().stream()
                .sorted(Comparator.comparingLong(LedgerRow::titleRank).reversed())
                .map(LedgerRow::title)
                .filter(title -> !Redactor.isPlaceholder(title))
                .filter(title -> (allUnchanged && stored.hasNoGap()) || Titles.quotes(redactor.redact(title), lines))
                .findFirst()
                .or(() -> lines.stream()
                        .min(Comparator.comparing(Redactor::isPlaceholder))
                        .map(Titles::shorten))
                .map(title -> NewRows.title(stored.session().sessionId(), TitleKind.REQUEST, title));
    }
}
