package rekal.capture.json;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A JSON value in which every field is optional: asking for what is absent, or of another type, gives an empty answer.
 */
public final class Json {
    public static final Json ABSENT = new Json(null);

    private final @Nullable Object value;

    /** Wraps maps, lists, strings, numbers and booleans. */
    public Json(@Nullable Object value) {
        this.value = value instanceof Json nested ? nested.value : value;
    }

    /** An object with the given names and values, in that order. */
    public static Map<String, @Nullable Object> object(@Nullable Object... namesAndValues) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            object.put(String.valueOf(namesAndValues[i]), namesAndValues[i + 1]);
        }
        return object;
    }

    public @Nullable Object value() {
        return value;
    }

    public Json get(String name) {
        return value instanceof Map<?, ?> object ? new Json(object.get(name)) : ABSENT;
    }

    public boolean isPresent() {
        return value != null;
    }

    public boolean isObject() {
        return value instanceof Map;
    }

    public boolean isTrue() {
        return value instanceof Boolean flag && flag;
    }

    public boolean isText() {
        return value instanceof String;
    }

    /** The string, or an empty one. */
    public String text() {
        return value instanceof String text ? text : "";
    }

    public String text(String name) {
        return get(name).text();
    }

    /** The first of the named fields that holds a string that is not empty. */
    public @Nullable String textOrNull(String... names) {
        for (String name : names) {
            String text = text(name);
            if (!text.isEmpty()) {
                return text;
            }
        }
        return null;
    }

    /** The number, or zero. */
    public long number() {
        return value instanceof Number number ? number.longValue() : 0;
    }

    public long number(String name) {
        return get(name).number();
    }

    public List<Json> items() {
        if (!(value instanceof List<?> list)) {
            return List.of();
        }
        List<Json> items = new ArrayList<>(list.size());
        for (Object item : list) {
            items.add(new Json(item));
        }
        return items;
    }

    public List<String> texts() {
        return items().stream().filter(Json::isText).map(Json::text).toList();
    }

    public Map<String, Json> fields() {
        Map<String, Json> fields = new LinkedHashMap<>();
        if (value instanceof Map<?, ?> object) {
            object.forEach((name, field) -> fields.put(String.valueOf(name), new Json(field)));
        }
        return fields;
    }

    /** A copy in which every string value, at any depth, has been changed. */
    public Json mapTexts(UnaryOperator<String> change) {
        return switch (value) {
            case String text -> new Json(change.apply(text));
            case List<?> _ ->
                new Json(items().stream().map(item -> item.mapTexts(change)).toList());
            case Map<?, ?> _ -> {
                Map<String, Json> copy = fields();
                copy.replaceAll((_, field) -> field.mapTexts(change));
                yield new Json(copy);
            }

            case null, default -> this;
        };
    }

    @Override
    public String toString() {
        return JsonText.write(value);
    }
}
