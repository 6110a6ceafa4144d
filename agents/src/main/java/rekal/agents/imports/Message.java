package rekal.agents.imports;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rekal.agents.events.SessionTracker;
import rekal.agents.events.TextCounts;
import rekal.capture.json.Json;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.ImportFile;
import rekal.capture.session.Hashes;
import rekal.capture.session.Role;
import rekal.capture.session.SessionRef;
import rekal.capture.session.TitleKind;

/** A turn of an imported conversation. {@code tokens} is zero where they were not counted. */
record Message(Role role, String text, @Nullable Instant time, long tokens) {
    private static final Set<String> PEOPLE =
            Set.of("user", "human", "you", "me", "prompt", "customer", "client", "person");
    private static final Set<String> MACHINES = Set.of(
            "assistant",
            "response",
            "github copilot",
            "claude code",
            "gemini cli",
            "ai assistant",
            "ai",
            "model",
            "bot",
            "agent",
            "claude",
            "chatgpt",
            "gpt",
            "gemini",
            "copilot",
            "cursor",
            "codex",
            "chatbot",
            "llm");
    private static final Set<String> NO_SPEAKERS = Set.of("system", "developer", "tool", "function", "ipython");

    /** Empty for the system, a tool, or a name that is not known. */
    static Optional<Role> roleOf(String speaker) {
        String name = speaker.strip().toLowerCase(Locale.ROOT);
        if (PEOPLE.contains(name)) {
            return Optional.of(Role.HUMAN);
        }
        return MACHINES.contains(name) ? Optional.of(Role.ASSISTANT) : Optional.empty();
    }

    /** Whether a role is that of instructions or of a tool's output, which are never kept. */
    static boolean isNoSpeaker(String role) {
        return NO_SPEAKERS.contains(role.strip().toLowerCase(Locale.ROOT));
    }

    /** With no id of its own a conversation is named by its opening, so that a longer copy adds to it. */
    static SessionTracker trackerOf(List<Message> messages, String id, ImportFile input, EventSink sink) {
        return tracker(
                id.isEmpty()
                        ? input.namesakes()
                                .idFor(
                                        idOf(messages),
                                        (tried, trial) -> tell(messages, "", null, tracker(tried, trial)))
                        : id,
                sink);
    }

    private static SessionTracker tracker(String id, EventSink sink) {
        return new SessionTracker(SessionRef.IMPORTED, id, "", Json.ABSENT, sink);
    }

    static void tell(List<Message> messages, String title, @Nullable String model, SessionTracker tracker) {
        TextCounts said = new TextCounts(Json.ABSENT);
        for (Message message : messages) {
            String key = said.add(message.identity());
            tracker.at(message.time());
            tracker.turn(key, message.role(), message.text());
            if (message.role() == Role.ASSISTANT) {
                tracker.usage(key, model, 0, message.tokens(), 0, 0);
            } else if (message.tokens() > 0) {
                tracker.usage(key, model, message.tokens(), 0, 0, 0);
            }
        }
        tracker.title(TitleKind.CUSTOM, title);
    }

    /**
     * Hashes the first message if it has a time. Otherwise it hashes all up to the answer to the first request, because many
     * conversations open with the same greeting.
     */
    private static String idOf(List<Message> messages) {
        List<String> opening = new ArrayList<>();
        boolean asked = false;
        for (Message message : messages) {
            opening.add(message.identity());
            if (asked || message.time() != null) {
                break;
            }
            asked = message.role() == Role.HUMAN && message.text().strip().length() > "good morning".length();
        }
        return Hashes.key(opening.toArray(String[]::new)).toString();
    }

    /** Leaves out white space, which saving a file may change. */
    private String identity() {
        return role + " " + time + " " + Hashes.dense(text);
    }
}
