package rekal.agents.pi;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rekal.agents.events.PathTracker;
import rekal.agents.events.SessionTracker;
import rekal.agents.events.Tools;
import rekal.capture.json.Json;
import rekal.capture.json.Projection;
import rekal.capture.reader.Fields;
import rekal.capture.reader.RecordCounts;
import rekal.capture.reader.RecordParser;
import rekal.capture.session.Hashes;
import rekal.capture.session.Outcome;
import rekal.capture.session.Role;
import rekal.capture.session.TitleKind;

/** Turns a session's entries into events. The entries form a tree, in which each names the one that it follows. */
final class PiParser implements RecordParser {
    private static final Projection FIELDS =
            Projection.of("type id parentId timestamp cwd parentSession branchedFrom summary name "
                    + """
            role timestamp model usage stopReason command toolCallId isError details.diff content.type content.text
            content.id content.name content.arguments nestedCalls""".replaceAll("^|\\s+", " message."));
    private static final Set<String> BOOKKEEPING = Set.of(
            "session", "session_info", "model_change", "thinking_level_change", "label", "custom", "custom_message");
    private static final Pattern SKILL = Pattern.compile("(?s)\\A<skill name=\"([^\"]+)\" location=.*?\\n</skill>\\s*");

    /** Ends an attached text on a line of its own, and an image on the line that it starts on. */
    private static final Pattern FILE_END = Pattern.compile("(?m)^(?:<file name=\".*)?</file>$");

    private static final String ROOT = "root";

    private final SessionTracker tracker;
    private final PathTracker path;

    /** The hash of the last entry's id. The conversation goes on from that entry, whatever its branch. */
    private long leaf;

    PiParser(String id, Json state, PathTracker path) {
        this.path = path;
        tracker = new SessionTracker(Pi.SOURCE, id, "", state, path);
        leaf = state.number("leaf");
        path.mark(ROOT);
    }

    @Override
    public Projection fields() {
        return FIELDS;
    }

    @Override
    public Object state() {
        return tracker.state("leaf", leaf);
    }

    static boolean isMessage(Json record) {
        return record.text("type").equals("message")
                && record.get("message").get("role").isText();
    }

    @Override
    public RecordCounts.Kind kindOf(Json record) {
        return RecordCounts.Kind.of(isMessage(record), BOOKKEEPING.contains(record.text("type")));
    }

    @Override
    public void accept(Json record) {
        boolean inTree = record.get("id").isText() && !record.text("type").equals("session");
        if (inTree && Hashes.text(parentOf(record)) != leaf) {
            path.backTo(parentOf(record));
        }
        entry(record);
        if (inTree) {
            path.mark(record.text("id"));
            leaf = Hashes.text(record.text("id"));
        }
    }

    private void entry(Json record) {
        Instant time = Fields.time(record.get("timestamp"));
        tracker.at(time);
        // Pi gives the entries of an old file ids when it next opens it, so a key is made of what they had before.
        String id = record.text("timestamp") + "/" + record.get("message").number("timestamp");
        switch (record.text("type")) {
            case "session" -> {
                tracker.identify(record.text("id"), null);
                tracker.moveTo(record.text("cwd"));
                tracker.launch(false);
                if (record.textOrNull("parentSession", "branchedFrom") != null) {
                    tracker.forkedAt(time);
                }
            }
            case "session_info" -> tracker.title(TitleKind.CUSTOM, record.text("name"));
            case "compaction", "branch_summary" -> tracker.turn("summary " + id, Role.SUMMARY, record.text("summary"));
            case "message" -> message(id, record.get("message"), parentOf(record));
            default -> {}
        }
    }

    /** An entry with an id and no parent follows the tree's root. Those of an old file have neither, and form no tree. */
    private static String parentOf(Json entry) {
        String parent = entry.text("parentId");
        return parent.isEmpty() && entry.get("id").isText() ? ROOT : parent;
    }

    private void message(String moment, Json message, String follows) {
        String text = Fields.content(message.get("content"));
        String id = moment + "/" + Hashes.text(message.text("role") + text);
        switch (message.text("role")) {
            case "user" -> tracker.turn(id, Role.HUMAN, typed(text), follows);
            case "bashExecution" -> tracker.turn(id, Role.HUMAN, "!" + message.text("command"), follows);
            case "assistant" -> answer(id, text, message);
            case "toolResult" -> result(id, text, message);
            default -> {}
        }
    }

    private void result(String id, String text, Json message) {
        nestedCalls(message.text("toolCallId"), message.get("nestedCalls"));
        tracker.result(
                message.text("toolCallId"),
                message.get("isError").isTrue() ? Outcome.ERROR : Outcome.OK,
                text,
                Tools.writtenInNumbered(message.get("details").text("diff"), " *\\d+ "),
                Json.ABSENT);
        // A tool may itself have asked a model.
        usage(id, message);
    }

    /** The calls that a tool made, such as a codemode script. They have no entries of their own, and no output but an error. */
    private void nestedCalls(String caller, Json nested) {
        List<Json> calls = (nested.isObject() ? nested.get("calls") : nested).items();
        for (int at = 0; at < calls.size(); at++) {
            Json call = calls.get(at);
            String id = caller + "/nested/" + at;
            tracker.callInOrder(
                    id, Tools.uses(call.text("name"), Tools.parsed(call.get("arguments")), tracker.folder()));
            if (!call.text("status").equals("unfinished")) {
                tracker.markResultInOrder(id);
                tracker.result(id, Tools.outcome(false, call.text("status").equals("error")), call.text("error"));
            }
        }
    }

    /** Pi puts the files that its command line names in front of a prompt, and a skill's text in place of its command. */
    private static String typed(String prompt) {
        int start = 0;
        if (prompt.startsWith("<file name=\"")) {
            // A file's text is not escaped and may hold the closing tag, so only the last one is sure to be Pi's.
            Matcher end = FILE_END.matcher(prompt);
            while (end.find()) {
                start = end.end();
            }
        }
        return SKILL.matcher(prompt.substring(start).strip()).replaceFirst("/skill:$1 ");
    }

    private void answer(String id, String text, Json message) {
        tracker.turn(id, Role.ASSISTANT, text);
        // The calls of a response that broke off are never run.
        if (!Set.of("aborted", "error").contains(message.text("stopReason"))) {
            for (Json block : message.get("content").items()) {
                if (block.text("type").equals("toolCall")) {
                    tracker.call(block.text("id"), block.text("name"), block.get("arguments"));
                }
            }
        }
        usage(id, message);
    }

    private void usage(String id, Json message) {
        Json usage = message.get("usage");
        tracker.usage(
                id,
                message.textOrNull("model"),
                usage.number("input"),
                usage.number("output"),
                usage.number("cacheRead"),
                usage.number("cacheWrite"));
    }
}
