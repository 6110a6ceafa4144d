package rekal.capture.json;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Many {@link Selector}s, each with a label, that take their common steps once. */
public final class SelectorTree<T> {
    private record Branch<T>(Selector.Step step, SelectorTree<T> tree) {}

    private final List<T> labels = new ArrayList<>();
    private final List<Branch<T>> branches = new ArrayList<>();

    public void add(Selector selector, T label) {
        SelectorTree<T> tree = this;
        for (Selector.Step step : selector.steps()) {
            tree = tree.after(step);
        }
        tree.labels.add(label);
    }

    private SelectorTree<T> after(Selector.Step step) {
        for (Branch<T> branch : branches) {
            if (branch.step().equals(step)) {
                return branch.tree();
            }
        }
        branches.add(new Branch<>(step, new SelectorTree<>()));
        return branches.getLast().tree();
    }

    /** Passes on each value that a selector picks, with that selector's label. */
    public void forEach(Json value, BiConsumer<T, Json> action) {
        if (value.value() instanceof List<?> items) {
            for (Object item : items) {
                forEach(new Json(item), action);
            }
            return;
        }
        Object here = value.value();
        if (here == null) {
            return;
        }
        // By index, since an iterator for each node of each record is a good part of the cost.
        for (int at = 0; at < labels.size(); at++) {
            action.accept(labels.get(at), value);
        }
        for (int at = 0; at < branches.size(); at++) {
            Branch<T> branch = branches.get(at);
            Object next = branch.step().from(here);
            if (next != null) {
                branch.tree().forEach(new Json(next), action);
            }
        }
    }
}
