package rekal.capture.ingest;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.Batch;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.Row;
import rekal.capture.ledger.Table;
import rekal.capture.reader.OwnOutput;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Event;
import rekal.capture.session.Role;
import rekal.capture.session.TitleKind;
import rekal.capture.session.Titles;

/** What must be known of a session to add to it: where it ends, its prompts and its titles. */
final class OpenSession {

    private static final int REQUEST_WORDS = 3;
    private static final int REQUEST_LENGTH = 12;

    /** A prompt that has not been rewound. */
    private record Prompt(int index, @Nullable UUID parent) {}

    private final String id;
    private final List<Prompt> prompts = new ArrayList<>();
    private final Map<TitleKind, String> titles = new EnumMap<>(TitleKind.class);
    private final Set<TitleKind> unsavedTitles = EnumSet.noneOf(TitleKind.class);
    private int turns;
    private int calls;

    OpenSession(String id) {
        this.id = id;
    }

    static Map<String, OpenSession> load(Ledger ledger, Collection<String> ids) {
        Map<String, OpenSession> sessions = new HashMap<>();
        ids.forEach(id -> sessions.put(id, new OpenSession(id)));
        if (ids.isEmpty()) {
            return sessions;
        }
        String wanted = " WHERE session_id IN " + Ledger.among(ids);
        Function<Row, OpenSession> of = row -> requireNonNull(sessions.get(row.text(1)));
        ledger.forEach(
                "SELECT session_id, max(turn_index) + 1 FROM turn_records" + wanted + " GROUP BY ALL",
                row -> of.apply(row).turns = row.integer(2));
        ledger.forEach(
                "SELECT session_id, max(call_order) + 1 FROM call_records" + wanted + " GROUP BY ALL",
                row -> of.apply(row).calls = row.integer(2));
        ledger.forEach(
                "SELECT session_id, rank, title FROM title_records" + wanted + " ORDER BY batch",
                row -> of.apply(row).titles.put(TitleKind.values()[row.integer(2)], row.text(3)));
        ledger.forEach(
                "SELECT session_id, turn_index, parent_key FROM turn_records" + wanted
                        + " AND role = 'human' AND revision = 0 ORDER BY turn_index",
                row -> of.apply(row).prompts.add(new Prompt(row.integer(2), (UUID) row.value(3))));
        ledger.forEach(
                "SELECT session_id, first_turn, last_turn FROM rewinds" + wanted,
                row -> of.apply(row)
                        .prompts
                        .removeIf(prompt -> prompt.index() >= row.integer(2) && prompt.index() <= row.integer(3)));
        return sessions;
    }

    String id() {
        return id;
    }

    /** The turn that a tool call follows. */
    int lastTurn() {
        return Math.max(0, turns - 1);
    }

    int nextCall() {
        return calls++;
    }

    /** Takes a turn, and returns its index. */
    int add(Event.Turn turn) {
        if (turn.role() == Role.HUMAN) {
            prompts.add(new Prompt(turns, turn.parent()));
        }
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
        if (!line.isEmpty() && !titles.containsValue(Redactor.FORGOTTEN) && !line.equals(titles.put(kind, line))) {
            unsavedTitles.add(kind);
        }
    }

    void saveTitles(Batch batch) {
        unsavedTitles.forEach(kind -> batch.add(Table.TITLE_RECORDS, id, kind.ordinal(), titles.get(kind)));
        unsavedTitles.clear();
    }

    /** Abandons all since the prompt with this parent, if there is one: a new prompt takes its place. */
    void rewindTo(UUID parent, Batch batch) {
        rewind(prompts.stream().map(Prompt::parent).toList().indexOf(parent), null, batch);
    }

    void rollBack(int count, UUID key, Batch batch) {
        rewind(count <= 0 || prompts.isEmpty() ? -1 : Math.max(0, prompts.size() - count), key, batch);
    }

    private void rewind(int prompt, @Nullable UUID key, Batch batch) {
        if (prompt >= 0) {
            batch.add(Table.REWINDS, id, prompts.get(prompt).index(), turns - 1, key);
            prompts.subList(prompt, prompts.size()).clear();
        } else if (key != null) {
            batch.add(Table.REPEATS, id, key);
        }
    }
}
