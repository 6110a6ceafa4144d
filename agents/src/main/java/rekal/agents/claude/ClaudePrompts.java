package rekal.agents.claude;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import rekal.agents.events.PromptTree;
import rekal.capture.json.Json;
import rekal.capture.reader.Fields;
import rekal.capture.session.Hashes;
import rekal.capture.session.Role;

/** Turns what a person typed into turns, and follows each prompt to its parent to find rewinds. */
final class ClaudePrompts {
    private final PromptTree tree;
    private final TypingQueue queue;
    private final Plans plans;
    private boolean prompted;

    /** Whether any record has named its parent. */
    private boolean linked;

    /** The hash of the last caveat's id. Older versions write it once, and name it as the parent of each local command. */
    private long caveat;

    private boolean caveatUsed;

    ClaudePrompts(PromptTree tree, TypingQueue queue, Plans plans, Json state) {
        this.tree = tree;
        this.queue = queue;
        this.plans = plans;
        prompted = state.get("prompted").isTrue();
        linked = state.get("linked").isTrue();
        caveat = state.number("caveat");
        caveatUsed = state.get("caveatUsed").isTrue();
    }

    Map<String, @Nullable Object> state() {
        return Json.object("prompted", prompted, "linked", linked, "caveat", caveat, "caveatUsed", caveatUsed);
    }

    /** Must see every record, before any other method does. */
    void noteParent(Json record) {
        linked |= record.get("parentUuid").isText();
    }

    /** Takes a user record that holds no tool result. */
    void user(ClaudeRecord record) {
        if (record.json().get("isCompactSummary").isTrue()) {
            record.turn("0", Role.SUMMARY, Fields.content(record.content()));
            return;
        }
        String text = TypedText.isFromMachine(record.json()) ? "" : TypedText.of(record.content());
        if (record.session().isSubagent()) {
            record.turn("0", Role.ASSISTANT, text);
        } else if (!record.json().get("isMeta").isTrue() && queue.arrived(record.content(), !text.isEmpty())) {
            record.events().repeat(record.key("0", text));
        } else {
            message(record, text);
        }
        relayed(record, record.content(), text);
    }

    /** Another agent's words are an assistant's. They have the record's usual key, unless the person's words in it have that. */
    private static void relayed(ClaudeRecord record, Json content, String typed) {
        String words = TypedText.relayed(content);
        if (!words.isEmpty()) {
            UUID key = record.key(typed.isEmpty() ? "0" : "relayed", words);
            record.events().onlyInOrder(key);
            record.events().turn(key, Role.ASSISTANT, words);
        }
    }

    /** {@code text} is empty for a command, and for a message that no person wrote. */
    private void message(ClaudeRecord record, String text) {
        followParent(record, !text.isEmpty());
        if (!text.isEmpty() && Plans.isHandover(record.json(), text)) {
            plans.handOver(record, text);
        } else {
            record.prompt(text);
            prompted |= !text.isEmpty();
        }
    }

    private void followParent(ClaudeRecord record, boolean typed) {
        Json json = record.json();
        String id = requireNonNullElse(json.textOrNull("uuid"), record.id());
        String parent = json.text("parentUuid");
        // Where records name their parents, a second prompt that has none takes the place of the first.
        boolean isRoot = typed && (!prompted || linked) && json.fields().containsKey("parentUuid");
        if (TypedText.isCaveat(record.content())) {
            caveat = Hashes.text(id);
            caveatUsed = false;
        } else if ((isRoot || !parent.isEmpty()) && !TypedText.isFromMachine(json)) {
            boolean followsCaveat = Hashes.text(parent) == caveat;
            tree.beforeMessage(id, followsCaveat && caveatUsed ? null : parent, typed);
            caveatUsed |= followsCaveat;
        }
    }

    void attachment(ClaudeRecord record, Json attachment) {
        if (attachment.get("planFilePath").isText()) {
            plans.draftedIn(attachment.text("planFilePath"));
        }
        if (!attachment.text("type").equals("queued_command")) {
            return;
        }
        String mode = attachment.text("commandMode");
        boolean typed = (mode.isEmpty() || mode.equals("prompt")) && !TypedText.isFromMachine(attachment);
        String text = typed ? TypedText.of(attachment.get("prompt")) : "";
        if (queue.arrived(attachment.get("prompt"), false)) {
            record.events().repeat(record.key("0", text));
        } else {
            record.turn("0", record.session().isSubagent() ? Role.ASSISTANT : Role.HUMAN, text);
        }
        relayed(record, attachment.get("prompt"), text);
    }

    void localCommand(ClaudeRecord record) {
        Json content = record.json().get("content");
        if (record.json().text("subtype").equals("local_command")
                && content.text().startsWith("<command-")) {
            queue.arrived(content, false);
            record.turn("0", Role.HUMAN, TypedText.of(content));
        }
    }
}
