package rekal.engine.integrity;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import rekal.capture.json.Json;
import rekal.capture.reader.Fields;
import rekal.capture.redact.Redactor;

/** The prompts that a reader's cursor holds until it knows whether they were sent. Each is an object with a {@code text} and a {@code timestamp}. */
final class WaitingPrompts {
    private WaitingPrompts() {}

    /** The cursor with a mark in place of each prompt whose time is {@code old}. */
    static Json replace(Json cursor, Predicate<@Nullable Instant> old, String mark) {
        if (cursor.value() instanceof List<?>) {
            return new Json(cursor.items().stream()
                    .map(item -> replace(item, old, mark))
                    .toList());
        }
        if (!cursor.isObject()) {
            return cursor;
        }
        Map<String, Json> fields = cursor.fields();
        fields.replaceAll((_, field) -> replace(field, old, mark));
        String text = cursor.text("text");
        if (!text.isEmpty()
                && !text.equals(Redactor.FORGOTTEN)
                && cursor.get("timestamp").isText()
                && old.test(Fields.time(cursor.text("timestamp")))) {
            fields.put("text", new Json(mark));
        }
        return new Json(fields);
    }
}
