package rekal.agents.vscode;

import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import rekal.agents.events.SessionTracker;
import rekal.agents.events.Tools;
import rekal.capture.json.Json;
import rekal.capture.session.Role;

/** Tells a chat's turns and calls under keys that both of its files agree on. They share no ids but those of calls. */
final class ChatEvents {
    /** The editor sends a terminal's news, with its output, in the person's name. */
    private static final Pattern TERMINAL_NOTICE = Pattern.compile("\\s*\\[Terminal(?: \\S+)? notification: ");

    private final SessionTracker tracker;
    private final BinaryOperator<String> ids;

    /** {@code ids} counts one more text of a kind, and returns an id for it. */
    ChatEvents(SessionTracker tracker, BinaryOperator<String> ids) {
        this.tracker = tracker;
        this.ids = ids;
    }

    void prompt(String text) {
        if (!TERMINAL_NOTICE.matcher(text).lookingAt()) {
            tracker.turn(ids.apply(Role.HUMAN.label(), text.strip()), Role.HUMAN, text);
        }
    }

    void turn(Role role, String text) {
        if (!text.isBlank()) {
            tracker.turn(ids.apply(role.label(), text.strip()), role, text);
        }
    }

    /** The id that the model gave a call. The extension adds a number to it, since some models repeat theirs. */
    static String modelsId(String call) {
        return call.replaceFirst("__vscode-\\d+$", "");
    }

    /** Returns the id under which to tell its result. */
    String call(String call, String tool, Json given) {
        String id = ids.apply("call", modelsId(call));
        Json arguments = Tools.parsed(given);
        ChatTools.uses(tool, arguments, tracker.folder())
                .ifPresentOrElse(uses -> tracker.call(id, uses), () -> tracker.call(id, tool, arguments));
        return id;
    }
}
