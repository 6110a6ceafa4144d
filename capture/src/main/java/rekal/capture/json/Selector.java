package rekal.capture.json;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
    record Step(String field, Set<String> values) {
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

    List<Step> steps() {
        return steps;
    }

    /** Absent if it picks nothing. */
    public Json first(Json value) {
        return new Json(first(value.value(), 0));
    }

    private @Nullable Object first(@Nullable Object value, int at) {
        if (value instanceof List<?> items) {
            for (Object item : items) {
                Object found = first(unwrapped(item), at);
                if (found != null) {
                    return found;
                }
            }
            return null;
        }
        return value == null || at == steps.size() ? value : first(steps.get(at).from(value), at + 1);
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
