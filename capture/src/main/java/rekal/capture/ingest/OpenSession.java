package rekal.capture.ingest;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.Batch;
import rekal.capture.ledger.NewRows;
import rekal.capture.ledger.SessionEnd;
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

    private final String id;
    private final List<SessionEnd.Prompt> prompts = new ArrayList<>();
    private final Map<TitleKind, String> titles = new EnumMap<>(TitleKind.class);
    private final Set<TitleKind> unsavedTitles = EnumSet.noneOf(TitleKind.class);
    private int turns;
    private int calls;

    OpenSession(String id, SessionEnd end) {
        this.id = id;
        turns = end.turns();
        calls = end.calls();
        titles.putAll(end.titles());
        prompts.addAll(end.prompts());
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
            prompts.add(new SessionEnd.Prompt(turns, turn.parent()));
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
        unsavedTitles.forEach(kind -> batch.add(NewRows.title(id, kind, requireNonNull(titles.get(kind)))));
        unsavedTitles.clear();
    }

    /** Abandons all since the prompt with this parent, if there is one: a new prompt takes its place. */
    void rewindTo(UUID parent, Batch batch) {
        rewind(prompts.stream().map(SessionEnd.Prompt::parent).toList().indexOf(parent), null, batch);
    }

    void rollBack(int count, UUID key, Batch batch) {
        rewind(count <= 0 || prompts.isEmpty() ? -1 : Math.max(0, prompts.size() - count), key, batch);
    }

    private void rewind(int prompt, @Nullable UUID key, Batch batch) {
        if (prompt >= 0) {
            batch.add(NewRows.rewind(id, prompts.get(prompt).index(), turns - 1, key));
            prompts.subList(prompt, prompts.size()).clear();
        } else if (key != null) {
            batch.add(NewRows.repeat(id, key));
        }
    }
}
