package rekal.capture.imports;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import rekal.capture.json.Json;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Fields;
import rekal.capture.reader.RecordParser;
import rekal.capture.reader.Tally;
import rekal.capture.reader.Upload;

/** JSON messages with a role and content: bare, in an object such as an AICF dump, or a conversation to a line. Names may be in any letter case. */
final class MessageList implements RecordParser {
    private final EventSink sink;
    private final List<Message> loose = new ArrayList<>();
    private boolean found;

    private MessageList(EventSink sink) {
        this.sink = sink;
    }

    /** Returns false if there is no such message. */
    static boolean read(Upload upload, EventSink sink) {
        MessageList list = new MessageList(sink);
        if (!upload.head().isEmpty()) {
            upload.feed(list);
        }
        list.tell(list.loose, Json.ABSENT);
        return list.found;
    }

    @Override
    public Tally.Kind kindOf(Json record) {
        return Tally.Kind.of(
                message(record).isPresent() || field(record, "messages").isPresent(), false);
    }

    @Override
    public void accept(Json record) {
        message(record).ifPresent(loose::add);
        tell(messagesOf(record).stream().flatMap(item -> message(item).stream()).toList(), record);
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
                ? field(conversation, "messages", "chatmessages").items()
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
            Message.tell(
                    messages,
                    field(about, "sessionid", "conversationid", "uuid").text(),
                    field(about, "title", "name").text(),
                    model.isText() ? model.text() : null,
                    sink);
        }
    }

    private static Optional<Message> message(Json record) {
        Json content = field(record, "content").isPresent() ? field(record, "content") : field(record, "text");
        String text = Fields.content(content) + Fields.content(content.get("parts"));
        return Message.roleOf(field(record, "role", "sender").text()
                        + record.get("author").text("role"))
                .filter(_ -> !text.isBlank())
                .map(role -> new Message(
                        role,
                        text,
                        Fields.time(field(record, "timestamp", "ts", "time", "createdat", "createtime")),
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
