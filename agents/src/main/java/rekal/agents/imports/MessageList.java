package rekal.agents.imports;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import rekal.agents.events.SessionTracker;
import rekal.capture.Limit;
import rekal.capture.json.Json;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Fields;
import rekal.capture.reader.ImportFile;
import rekal.capture.reader.RecordCounts;
import rekal.capture.reader.RecordParser;
import rekal.capture.session.Role;
import rekal.capture.session.Titles;

/** JSON messages with a role and content: bare, in an object such as an AICF dump, or a conversation to a line. Names may be in any letter case. */
final class MessageList implements RecordParser {
    private final ImportFile input;
    private final EventSink sink;
    private final Map<String, Integer> leftOut = new TreeMap<>();
    private long looseCharacters;
    private final List<Message> loose = new ArrayList<>();
    private boolean found;

    private MessageList(ImportFile input, EventSink sink) {
        this.input = input;
        this.sink = sink;
    }

    /** Returns false if there is no such message. */
    static boolean read(ImportFile input, EventSink sink) throws IOException {
        MessageList list = new MessageList(input, sink);
        if (!input.content().head().isEmpty()) {
            input.feed(list);
        }
        list.tell(list.loose, Json.ABSENT);
        if (list.found) {
            list.leftOut.forEach((kind, count) -> input.losses().warn("left out " + count + " message(s) " + kind));
        }
        return list.found;
    }

    @Override
    public RecordCounts.Kind kindOf(Json record) {
        return RecordCounts.Kind.CONVERSATION;
    }

    @Override
    public void accept(Json record) {
        List<Json> messages = messagesOf(record);
        if (messages.isEmpty()) {
            message(record).ifPresent(message -> {
                looseCharacters += message.text().length();
                Limit.CONVERSATION.check(looseCharacters);
                loose.add(message);
            });
        }
        tell(messages.stream().flatMap(item -> message(item).stream()).toList(), record);
    }

    /** ChatGPT's export has a tree of messages, of which the branch that was last open counts. */
    private static List<Json> messagesOf(Json conversation) {
        Map<String, Json> tree = conversation.get("mapping").fields();
        Deque<Json> branch = new ArrayDeque<>();
        for (Json node = tree.remove(conversation.text("current_node"));
                node != null;
                node = tree.remove(node.text("parent"))) {
            branch.addFirst(node.get("message"));
        }
        return branch.isEmpty()
                ? field(conversation, "messages", "chatmessages", "conversations")
                        .items()
                : List.copyOf(branch);
    }

    private void tell(List<Message> messages, Json about) {
        if (!messages.isEmpty()) {
            found = true;
            Json model = field(
                    field(about, "metadata").isPresent()
                                    && !field(about, "model").isPresent()
                            ? field(about, "metadata")
                            : about,
                    "model");
            SessionTracker tracker = Message.trackerOf(
                    messages,
                    field(about, "sessionid", "conversationid", "uuid").text(),
                    input,
                    sink);
            Message.tell(messages, field(about, "title", "name").text(), model.isText() ? model.text() : null, tracker);
        }
    }

    private static String speakerOf(Json record) {
        Json speaker = field(record, "role", "sender", "speaker", "from", "author");
        return Titles.cut(speaker.text() + speaker.text("role"), 40).strip();
    }

    /** The role on a record or on the message inside it, or else its type. */
    private static String speakerOf(Json record, Json body) {
        return Stream.of(
                        speakerOf(record),
                        speakerOf(body),
                        Titles.cut(field(record, "type", "kind").text(), 40))
                .filter(speaker -> !speaker.isEmpty())
                .findFirst()
                .orElse("");
    }

    /** The message inside a record that only wraps one; else the record. */
    private static Json bodyOf(Json record) {
        Json inner = field(record, "message", "data", "payload");
        return field(inner, "content").isPresent()
                        && !field(record, "content", "text").isPresent()
                ? inner
                : record;
    }

    private Optional<Message> message(Json record) {
        Json body = bodyOf(record);
        Json content = Stream.of("content", "text", "message", "parts", "value", "body")
                .map(name -> field(body, name))
                .filter(Json::isPresent)
                .findFirst()
                .orElse(Json.ABSENT);
        String text = (content.value() instanceof Number ? content.toString() : Fields.content(content))
                + Fields.content(content.get("parts"));
        String speaker = speakerOf(record, body);
        Optional<Role> role = Message.roleOf(speaker);
        if (role.isEmpty() && !text.isBlank() && !Message.isNoSpeaker(speaker)) {
            leftOut.merge(
                    speaker.isEmpty()
                            ? "with no role"
                            : "with the role '" + speaker + "', which is neither user nor assistant",
                    1,
                    Integer::sum);
        } else if (role.isPresent()
                && !content.isPresent()
                && !field(record, "toolcalls", "functioncall").isPresent()) {
            leftOut.merge("with no field 'content'", 1, Integer::sum);
        }
        return role.filter(_ -> !text.isBlank())
                .map(known -> new Message(
                        known,
                        text,
                        input.losses()
                                .time(field(
                                        record,
                                        "timestamp",
                                        "ts",
                                        "time",
                                        "date",
                                        "datetime",
                                        "created",
                                        "createdat",
                                        "createtime")),
                        field(record, "tokens").number()));
    }

    /** The first field with one of these names, which are in lower case and without separators. */
    private static Json field(Json object, String... names) {
        return object.fields().entrySet().stream()
                .filter(field -> List.of(names)
                        .contains(field.getKey().toLowerCase(Locale.ROOT).replaceAll("[-_ ]", "")))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(Json.ABSENT);
    }
}
