package rekal.capture.json;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Picks values out of a JSON value by a dotted path, such as {@code [type=user|assistant].message.content}. Arrays are transparent, a
 * condition in brackets keeps the values that meet it, and {@code .} is the value itself.
 */
public final class Selector {
    /** In a condition, stands for a field that is absent. */
    public static final String ABSENT = "-";

    private static final Pattern STEP = Pattern.compile("\\[([^=\\]]+)=([^\\]]*)]|([^.\\[]+)");

    /** With no {@code values} it goes into the field, and with some it tests the field. */
    private record Step(String field, Set<String> values) {
        /** Null if there is no such field, or the test fails. */
        @Nullable
        Object from(Object value) {
            Object found = value instanceof Map<?, ?> object ? unwrapped(object.get(field)) : null;
            if (values.isEmpty()) {
                return found;
            }
            String text = found instanceof String || found instanceof Number ? found.toString() : "";
            return values.contains(found == null ? ABSENT : text) ? value : null;
        }
    }

    private final List<Step> steps = new ArrayList<>();

    public Selector(String path) {
        for (Matcher step = STEP.matcher(path); step.find(); ) {
            steps.add(
                    step.group(3) != null
                            ? new Step(step.group(3), Set.of())
                            : new Step(step.group(1), Set.of(step.group(2).split("\\|", -1))));
        }
    }

    public void forEach(Json value, Consumer<Json> action) {
        visit(value.value(), 0, action);
    }

    /** Absent if it picks nothing. */
    public Json first(Json value) {
        return new Json(visit(value.value(), 0, null));
    }

    /** With no action, it stops at the first value and returns it. Each record passes here many times, so values stay unwrapped. */
    private @Nullable Object visit(@Nullable Object start, int from, @Nullable Consumer<Json> action) {
        Object value = unwrapped(start);
        for (int at = from; value != null; at++) {
            if (value instanceof List<?> items) {
                return visitEach(items, at, action);
            }
            if (at == steps.size()) {
                if (action == null) {
                    return value;
                }
                action.accept(new Json(value));
                return null;
            }
            value = steps.get(at).from(value);
        }
        return null;
    }

    private @Nullable Object visitEach(List<?> items, int from, @Nullable Consumer<Json> action) {
        for (Object item : items) {
            Object first = visit(item, from, action);
            if (first != null) {
                return first;
            }
        }
        return null;
    }

    private static @Nullable Object unwrapped(@Nullable Object value) {
        return value instanceof Json wrapped ? wrapped.value() : value;
    }

    /** The path without its conditions, with a dot after each name. */
    public String prefix() {
        StringBuilder prefix = new StringBuilder();
        steps.stream()
                .filter(step -> step.values().isEmpty())
                .forEach(step -> prefix.append(step.field()).append('.'));
        return prefix.toString();
    }

    /** The dotted paths of the fields that its conditions test. */
    public List<String> tested() {
        List<String> paths = new ArrayList<>();
        StringBuilder prefix = new StringBuilder();
        for (Step step : steps) {
            if (step.values().isEmpty()) {
                prefix.append(step.field()).append('.');
            } else {
                paths.add(prefix + step.field());
            }
        }
        return paths;
    }
}
