package rekal.agents.claude;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import rekal.capture.json.Json;
import rekal.capture.reader.Fields;
import rekal.capture.session.Hashes;

/**
 * Follows the text that a person types while the agent works.
 *
 * <p>Queued text comes back as a user record, as an attachment, or not at all. It is held until one of these is known,
 * and so becomes one turn whichever way it goes and wherever a capture cuts the file.
 */
final class TypingQueue {
    /** Queued text. A machine's notification keeps its place in the queue, with an empty text. */
    record Entry(long hash, String text, String timestamp) {}

    private static final int MAX_ENTRIES = 100;

    private final Consumer<Entry> sent;
    private final List<Entry> waiting = new ArrayList<>();
    /** Texts stored when they left the queue, which a record may still repeat. */
    private final List<Long> absorbed = new ArrayList<>();

    private long dequeued;
    /** Whether the agent has answered since then, after which the same words are typed anew. */
    private boolean answered;

    /** {@code sent} takes each text that goes into the running turn without a record of its own. */
    TypingQueue(Json state, Consumer<Entry> sent) {
        this.sent = sent;
        for (Json entry : state.get("waiting").items()) {
            waiting.add(new Entry(entry.number("hash"), entry.text("text"), entry.text("timestamp")));
        }
        state.get("absorbed").items().forEach(hash -> absorbed.add(hash.number()));
        dequeued = state.number("dequeued");
        answered = state.get("answered").isTrue();
    }

    Object state() {
        return Json.object(
                "waiting",
                waiting.stream()
                        .map(entry ->
                                Json.object("hash", entry.hash(), "text", entry.text(), "timestamp", entry.timestamp()))
                        .toList(),
                "absorbed",
                absorbed,
                "dequeued",
                dequeued,
                "answered",
                answered);
    }

    void agentAnswered() {
        answered = true;
    }

    void apply(Json operation) {
        Json content = operation.get("content");
        switch (operation.text("operation")) {
            case "enqueue" -> {
                waiting.add(new Entry(hash(content), TypedText.of(content), operation.text("timestamp")));
                if (waiting.size() > MAX_ENTRIES) {
                    send(waiting.removeFirst());
                }
            }
            case "remove" -> {
                int at = content.isPresent() ? indexOf(hash(content)) : 0;
                if (at >= 0 && !waiting.isEmpty()) {
                    send(waiting.remove(at));
                }
            }
            case "dequeue" -> dequeued++;
            case "popAll" -> waiting.removeIf(entry -> !entry.text().isEmpty());
            default -> {}
        }
    }

    /**
     * Notes a user record or an attachment that may have come from the queue.
     *
     * @param prompt whether it opens an exchange, by when all that was queued before it has been dealt with
     * @return whether its text has been stored already
     */
    boolean arrived(Json content, boolean prompt) {
        long hash = hash(content);
        int at = indexOf(hash);
        boolean repeat = at < 0 && (!prompt || !answered || dequeued > 0) && absorbed.remove(Long.valueOf(hash));
        if (at >= 0) {
            waiting.remove(at);
            dequeued = Math.max(0, dequeued - 1);
        } else if (dequeued > 0) {
            // The record expands a slash command, or joins several entries.
            String text = TypedText.of(content);
            if (!waiting.removeIf(entry -> !entry.text().isEmpty() && text.contains(entry.text()))
                    && !waiting.isEmpty()) {
                waiting.removeFirst();
            }
            dequeued = 0;
        } else if (prompt && !repeat) {
            waiting.forEach(this::send);
            waiting.clear();
            absorbed.clear();
        }
        return repeat;
    }

    private void send(Entry entry) {
        if (!entry.text().isEmpty()) {
            absorbed.add(entry.hash());
            answered = false;
            sent.accept(entry);
        }
    }

    private int indexOf(long hash) {
        return waiting.stream().map(Entry::hash).toList().indexOf(hash);
    }

    private static long hash(Json content) {
        String typed = TypedText.of(content);
        return Hashes.text(typed.isEmpty() ? Fields.content(content) : typed);
    }
}
