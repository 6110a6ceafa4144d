package rekal.capture.json;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Picks values out of a JSON value by a dotted path, such as {@code [type=user|assistant].message.content}. Arrays are transparent, a
 * condition in brackets keeps the values that meet it, and {@code .} is the value itself.
 */
public final class Selector {
    /** In a condition, stands for a field that is absent. */
    public static final String ABSENT = "-";

    private static final Pattern STEP = Pattern.compile("\\[([^=\\]]+)=([^\\]]*)]|([^.\\[]+)");

    /** With no {@code values} it goes into the field, and with some it tests the field. */
    private record Step(String field, Set<String> values) {}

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
        visit(value, 0, action);
    }

    /** Absent if it picks nothing. */
    public Json first(Json value) {
        List<Json> picked = new ArrayList<>(1);
        forEach(value, picked::add);
        return picked.isEmpty() ? Json.ABSENT : picked.getFirst();
    }

    private void visit(Json value, int at, Consumer<Json> action) {
        if (!value.isPresent()) {
            return;
        }
        if (value.value() instanceof List<?> items) {
            items.forEach(item -> visit(new Json(item), at, action));
        } else if (at == steps.size()) {
            action.accept(value);
        } else {
            Step step = steps.get(at);
            Json field = value.get(step.field());
            if (step.values().isEmpty()) {
                visit(field, at + 1, action);
            } else if (step.values().contains(field.isPresent() ? field.text() : ABSENT)) {
                visit(value, at + 1, action);
            }
        }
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
