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
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.Batch;
import rekal.capture.ledger.Ledger;
import rekal.capture.session.Event;
import rekal.capture.session.Role;
import rekal.capture.session.TitleKind;

/** What must be known of a session to add to it: where it ends, its prompts and its titles. */
final class OpenSession {
    private static final int MAX_TITLE = 100;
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
        ledger.forEach(
                """
                WITH wanted(session_id) AS %s,
                own AS (SELECT session_id, turn_index, role, parent_key, revision FROM turn_records SEMI JOIN wanted USING (session_id))
                SELECT session_id, 'turns', max(turn_index) + 1 AS number, NULL, 0 AS batch FROM own GROUP BY session_id
                UNION ALL SELECT session_id, 'calls', count(*), NULL, 0 FROM call_records SEMI JOIN wanted USING (session_id) GROUP BY session_id
                UNION ALL SELECT session_id, 'title', rank, title, batch FROM title_records SEMI JOIN wanted USING (session_id)
                UNION ALL SELECT session_id, 'prompt', turn_index, parent_key::VARCHAR, 0 FROM own
                    ANTI JOIN rewinds w ON w.session_id = own.session_id AND turn_index BETWEEN first_turn AND last_turn
                    WHERE role = 'human' AND revision = 0
                ORDER BY batch, number""".formatted(Ledger.LIST),
                row -> {
                    OpenSession session = requireNonNull(sessions.get(row.text(1)));
                    switch (row.text(2)) {
                        case "turns" -> session.turns = row.integer(3);
                        case "calls" -> session.calls = row.integer(3);
                        case "title" -> session.titles.put(TitleKind.values()[row.integer(3)], row.text(4));
                        default ->
                            session.prompts.add(new Prompt(
                                    row.integer(3), row.value(4) == null ? null : UUID.fromString(row.text(4))));
                    }
                },
                Ledger.list(ids));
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
            title(kind, text);
        }
    }

    void title(TitleKind kind, String text) {
        String line = Scrubber.cut(text.strip(), MAX_TITLE * 4).replaceAll("\\s+", " ");
        if (line.length() > MAX_TITLE) {
            int space = line.lastIndexOf(' ', MAX_TITLE);
            line = Scrubber.cut(line, space > MAX_TITLE / 2 ? space : MAX_TITLE) + "…";
        }
        if (!line.isEmpty() && !line.equals(titles.put(kind, line))) {
            unsavedTitles.add(kind);
        }
    }

    void saveTitles(Batch batch) {
        unsavedTitles.forEach(kind -> batch.add(Batch.Table.TITLE_RECORDS, id, kind.ordinal(), titles.get(kind)));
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
            batch.add(Batch.Table.REWINDS, id, prompts.get(prompt).index(), turns - 1, key);
            prompts.subList(prompt, prompts.size()).clear();
        } else if (key != null) {
            batch.add(Batch.Table.REPEATS, id, key);
        }
    }
}
