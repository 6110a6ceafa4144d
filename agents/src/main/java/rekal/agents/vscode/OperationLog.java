package rekal.agents.vscode;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import rekal.capture.json.Json;
import rekal.capture.reader.RecordCounts;
import rekal.capture.reader.RecordParser;

/** Rebuilds a chat from the editor's log: a first state, then operations that each change the value at a path. */
final class OperationLog implements RecordParser {
    private static final long START = 0;
    private static final long SET = 1;
    private static final long PUSH = 2;
    private static final long DELETE = 3;
    private static final int LONGEST_PATH = 32;

    private Json chat = Json.ABSENT;

    Json chat() {
        return chat;
    }

    static boolean isStart(Json record) {
        return record.get("kind").value() instanceof Number
                && record.number("kind") == START
                && (record.get("v").get("requests").isPresent()
                        || record.get("v").get("creationDate").isPresent());
    }

    @Override
    public RecordCounts.Kind kindOf(Json record) {
        // The operations show the format too, where the first line is damaged.
        List<Json> path = record.get("k").items();
        boolean operation = !path.isEmpty() && record.number("kind") >= SET && record.number("kind") <= DELETE;
        return RecordCounts.Kind.of(
                isStart(record) || (operation && path.getFirst().text().equals("requests")), operation);
    }

    @Override
    public void accept(Json record) {
        long kind = record.number("kind");
        List<Json> path = record.get("k").items();
        if (isStart(record)) {
            chat = record.get("v");
        } else if (!path.isEmpty() && path.size() <= LONGEST_PATH) {
            if (kind == SET || kind == DELETE) {
                chat = changed(chat, path, _ -> record.get("v"));
            } else if (kind == PUSH) {
                chat = changed(chat, path, list -> pushed(list, record));
            }
        }
    }

    /** If the operation has an index, the list is first cut to that length. */
    private static Json pushed(Json list, Json operation) {
        long kept = operation.get("i").isPresent() ? Math.max(0, operation.number("i")) : Long.MAX_VALUE;
        return new Json(Stream.concat(list.items().stream().limit(kept), operation.get("v").items().stream())
                .toList());
    }

    /** A path past the end of a list changes nothing: the line that added that item was damaged. */
    private static Json changed(Json value, List<Json> path, UnaryOperator<Json> change) {
        if (path.isEmpty()) {
            return change.apply(value);
        }
        Json step = path.getFirst();
        List<Json> rest = path.subList(1, path.size());
        if (step.isText()) {
            Map<String, Json> fields = value.fields();
            fields.put(step.text(), changed(value.get(step.text()), rest, change));
            return new Json(fields);
        }
        List<Json> items = new ArrayList<>(value.items());
        if (step.number() < 0 || step.number() >= items.size()) {
            return value;
        }
        int at = (int) step.number();
        items.set(at, changed(items.get(at), rest, change));
        return new Json(items);
    }
}
