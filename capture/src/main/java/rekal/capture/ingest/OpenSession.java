package rekal.capture.ingest;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.Batch;
import rekal.capture.ledger.ForgottenHere;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.NewRows;
import rekal.capture.ledger.Rewinds;
import rekal.capture.ledger.SealedRow;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.SessionEnd;
import rekal.capture.ledger.Table;
import rekal.capture.ledger.TurnOutline;
import rekal.capture.reader.OwnOutput;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Event;
import rekal.capture.session.Role;
import rekal.capture.session.TitleKind;
import rekal.capture.session.Titles;

/** What must be known of a session to add to it: where it ends, what was rewound, and its titles. */
final class OpenSession {

    private static final int REQUEST_WORDS = 3;
    private static final int REQUEST_LENGTH = 12;

    private final String id;
    private final Ledger ledger;
    private final Rewinds rewinds;
    private final List<TurnOutline> added = new ArrayList<>();
    private final Map<TitleKind, String> titles = new EnumMap<>(TitleKind.class);
    private final Set<TitleKind> unsavedTitles = EnumSet.noneOf(TitleKind.class);
    private @Nullable List<TurnOutline> stored;
    private @Nullable Boolean hasLostATurn;
    private int turns;
    private int calls;
    private int filled = -1;

    OpenSession(String id, SessionEnd end, Ledger ledger) {
        this.id = id;
        this.ledger = ledger;
        turns = end.turns();
        calls = end.calls();
        titles.putAll(end.titles());
        rewinds = end.rewinds();
        stored = turns == 0 ? List.of() : null;
    }

    String id() {
        return id;
    }

    /** The turn that a tool call follows. */
    int lastTurn() {
        return Math.max(0, filled >= 0 ? filled : turns - 1);
    }

    /** Hears that a turn which had come without its words was read. The calls that are new follow that one. */
    void fill(int turn) {
        filled = turn;
    }

    int nextCall() {
        return calls++;
    }

    /** Takes a turn, and returns its index. */
    int add(Event.Turn turn) {
        filled = -1;
        added.add(new TurnOutline(turns, turn.key(), turn.role(), turn.time(), TurnOutline.NEW));
        if (turns == 0) {
            suggest(TitleKind.OPENING, turn.text());
        }
        if (turn.role() == Role.PLAN) {
            String heading = turn.text()
                    .lines()
                    .filter(line -> line.startsWith("#"))
                    .findFirst()
                    .orElse(turn.text());
            suggest(TitleKind.PLAN, heading.replaceFirst("^#+\\s*(Plan:\\s*)?", ""));
        } else if (turn.role() == Role.HUMAN && !titles.containsKey(TitleKind.REQUEST) && isRequest(turn.text())) {
            suggest(TitleKind.REQUEST, turn.text());
        }
        return turns++;
    }

    /** Not a greeting, a setting or a shell escape. Scripts that have no spaces are judged by length. */
    private static boolean isRequest(String text) {
        return !text.startsWith("!")
                && text.length() >= REQUEST_LENGTH
                && (text.split("\\s+", REQUEST_WORDS).length >= REQUEST_WORDS
                        || text.codePoints().anyMatch(Character::isIdeographic));
    }

    private void suggest(TitleKind kind, String text) {
        if (!titles.containsKey(kind)) {
            title(kind, OwnOutput.without(text));
        }
    }

    void title(TitleKind kind, String text) {
        String line = Titles.shorten(text);
        if (!line.isEmpty() && !hasLostATitle() && !line.equals(titles.put(kind, line))) {
            unsavedTitles.add(kind);
        }
    }

    /** For a title that an agent gave. It may be made from any turn. */
    void titleUnlessATurnIsLost(TitleKind kind, String text, ForgottenHere forgotten) {
        if (!Titles.shorten(text).equals(titles.get(kind)) && !hasLostATurn(forgotten)) {
            title(kind, text);
        }
    }

    /** Whether a stored turn was forgotten, here or in another clone, or has expired. */
    boolean hasLostATurn(ForgottenHere forgotten) {
        if (hasLostATurn == null) {
            hasLostATurn = turns > added.size()
                    && SealedRows.ofSessions(ledger, Table.TURN_RECORDS, List.of(id)).stream()
                            .map(SealedRow::record)
                            .anyMatch(row -> row.isForgotten() || row.isExpired() || forgotten.lostAll(row));
        }
        return hasLostATurn;
    }

    /** A title has no key, and agents repeat theirs. So any that comes later may be the one that went. */
    private boolean hasLostATitle() {
        return titles.containsValue(Redactor.FORGOTTEN) || titles.containsValue(Redactor.EXPIRED);
    }

    void saveTitles(Batch batch) {
        unsavedTitles.forEach(kind -> batch.add(NewRows.title(id, kind, requireNonNull(titles.get(kind)))));
        unsavedTitles.clear();
    }

    Rewinds rewinds() {
        return rewinds;
    }

    /** Whether this batch has given it a turn. */
    boolean hasGrown() {
        return !added.isEmpty();
    }

    /** Its turns in order, with those of this batch. Few captures need them, so they are read on demand. */
    List<TurnOutline> outline() {
        return Stream.concat(stored().stream(), added.stream()).toList();
    }

    /** Whether the last turn that the ledger has is later than a moment. */
    boolean endsAfter(@Nullable Instant time) {
        Instant end = stored().isEmpty() ? null : stored().getLast().time();
        return time != null && end != null && time.isBefore(end);
    }

    private List<TurnOutline> stored() {
        if (stored == null) {
            stored = TurnOutline.of(ledger, id);
        }
        return stored;
    }
}
