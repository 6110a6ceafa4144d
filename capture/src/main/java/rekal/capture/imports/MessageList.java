package rekal.capture.imports;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import rekal.capture.json.Json;
import rekal.capture.json.Projection;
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
    public Projection fields() {
        return Projection.ALL;
    }

    @Override
    public Object state() {
        return Map.of();
    }

    @Override
    public Tally.Kind kindOf(Json record) {
        return Tally.Kind.of(
                message(record).isPresent() || field(record, "messages").isPresent(), false);
    }

    @Override
    public void accept(Json record) {
        message(record).ifPresent(loose::add);
        tell(
                field(record, "messages").items().stream()
                        .flatMap(item -> message(item).stream())
                        .toList(),
                record);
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
                    field(about, "sessionid", "conversationid").text(),
                    field(about, "title").text(),
                    model.isText() ? model.text() : null,
                    sink);
        }
    }

    private static Optional<Message> message(Json record) {
        String text = Fields.content(field(record, "content"));
        return Message.roleOf(field(record, "role").text())
                .filter(_ -> !text.isBlank())
                .map(role -> new Message(
                        role,
                        text,
                        Fields.time(field(record, "timestamp", "ts", "time", "createdat")),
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
