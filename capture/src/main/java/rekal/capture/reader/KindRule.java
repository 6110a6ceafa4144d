package rekal.capture.reader;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import rekal.capture.json.Json;
import rekal.capture.json.Selector;

/** What a {@link KindTable} expects of the objects at one place in a record. */
sealed interface KindRule {
    /** {@code value} is what is not known, and {@code matters} says whether a turn or an edit may be lost with it. */
    record Finding(Unknown unknown, Json value, boolean matters) {}

    Selector place();

    /** The fields of those objects that it looks at. */
    List<Field> fields();

    /** As {@link KindTable#check}, for one of the values there. */
    void check(Json object, Consumer<Finding> unknown, Consumer<String> editor);

    /** As {@link KindTable#lacks}. */
    boolean lacks(Unknown unknown);

    default List<String> paths() {
        return Stream.concat(
                        place().tested().stream(),
                        fields().stream().flatMap(Field::paths).map(path -> place().prefix() + path))
                .toList();
    }

    /** Each has one of the listed kinds. */
    record Kinds(Selector place, Field kind, Names names) implements KindRule {
        @Override
        public List<Field> fields() {
            return List.of(kind);
        }

        @Override
        public void check(Json object, Consumer<Finding> unknown, Consumer<String> editor) {
            if (!object.isObject()) {
                return;
            }
            String name = kind.nameIn(object);
            if (!names.has(name)) {
                unknown.accept(new Finding(
                        named(name), object, names.hasSign(object) || Shapes.holdsText(names.wordsOf(object))));
            }
        }

        @Override
        public boolean lacks(Unknown unknown) {
            return !names.has(unknown.name()) && unknown.equals(named(unknown.name()));
        }

        private Unknown named(String name) {
            return new Unknown(Unknown.Reason.KIND, place.prefix() + kind.label(), name, "");
        }
    }

    /** Each has the field that is read of it, which a bare string in its place has not. With {@code text}, that field is never an object, and its lack always matters. */
    record Needs(Selector place, Field field, boolean text) implements KindRule {
        @Override
        public List<Field> fields() {
            return List.of(field);
        }

        @Override
        public void check(Json object, Consumer<Finding> unknown, Consumer<String> editor) {
            if (!field.isIn(object) || (text && field.in(object).isObject())) {
                unknown.accept(new Finding(missing(), object, text || Shapes.holdsText(object)));
            }
        }

        @Override
        public boolean lacks(Unknown unknown) {
            return unknown.equals(missing());
        }

        private Unknown missing() {
            return new Unknown(Unknown.Reason.FIELD, place.prefix().replaceFirst("\\.$", ""), "", field.text());
        }
    }

    /** Each is a call. People add tools of their own, so one that is not listed counts only if its arguments show that it matters. */
    record Tools(Selector place, Field tool, Field arguments, Names names) implements KindRule {
        @Override
        public List<Field> fields() {
            return List.of(tool, arguments);
        }

        @Override
        public void check(Json call, Consumer<Finding> unknown, Consumer<String> editor) {
            if (!call.isObject()) {
                return;
            }
            String name = tool.nameIn(call);
            List<Argument> wanted = names.editors.get(name);
            if (wanted == null && names.has(name)) {
                return;
            }
            Json given = CallArguments.parsed(arguments.in(call));
            if (wanted == null) {
                if (names.hasSign(call) || CallArguments.matter(name, given)) {
                    unknown.accept(new Finding(named(name), given, true));
                }
                return;
            }
            for (Argument argument : wanted) {
                if (!argument.isIn(given)) {
                    unknown.accept(incomplete(without(name, argument), given.isPresent() ? given : call));
                    return;
                }
            }
            editor.accept(name);
        }

        @Override
        public boolean lacks(Unknown unknown) {
            String name = unknown.name();
            return names.has(name)
                    ? names.editors.getOrDefault(name, List.of()).stream()
                            .anyMatch(argument -> unknown.equals(without(name, argument)))
                    : unknown.equals(named(name));
        }

        private Unknown named(String name) {
            return new Unknown(Unknown.Reason.TOOL, "", name, "");
        }

        /** A call that broke off has no arguments, or only its file. */
        private static Finding incomplete(Unknown unknown, Json given) {
            return new Finding(unknown, given, given.fields().size() > 1 || Shapes.holdsText(given));
        }

        private Unknown without(String name, Argument argument) {
            return new Unknown(Unknown.Reason.EDIT, "", name, argument.description());
        }
    }

    /** An argument that an edit is read from. */
    record Argument(Field field, boolean patch) {
        boolean isIn(Json arguments) {
            Json value = field.in(arguments);
            return patch ? CallArguments.isPatch(value.text()) : value.isText();
        }

        String description() {
            return patch ? "a patch in " + field.text() : field.text();
        }
    }

    /** The first of some dotted paths that an object has. */
    record Field(String text, List<String> names, List<Selector> selectors) {
        Field(String text) {
            this(
                    text,
                    List.of(text.split("\\|")),
                    Stream.of(text.split("\\|")).map(Selector::new).toList());
        }

        String label() {
            return names.getFirst().endsWith("*") ? "key" : names.getFirst();
        }

        Stream<String> paths() {
            return names.stream().filter(name -> !name.endsWith("*") && !name.equals("."));
        }

        /** Also if it is null, or an empty list. */
        boolean isIn(Json object) {
            return in(object).isPresent() || names.stream().anyMatch(object.fields()::containsKey);
        }

        /** An empty text counts only if no other of the fields is there. */
        Json in(Json object) {
            Json empty = Json.ABSENT;
            for (int at = 0; at < names.size(); at++) {
                String name = names.get(at);
                Json value = name.endsWith("*")
                        ? keyOf(object, name.substring(0, name.length() - 1))
                        : selectors.get(at).first(object);
                if (value.isText() && value.text().isEmpty()) {
                    empty = value;
                } else if (value.isPresent()) {
                    return value;
                }
            }
            return empty;
        }

        String nameIn(Json object) {
            Json value = in(object);
            if (value.value() instanceof Number number) {
                return number.toString();
            }
            return value.text().isEmpty() ? Selector.ABSENT : value.text();
        }

        private static Json keyOf(Json object, String prefix) {
            return new Json(object.fields().keySet().stream()
                    .filter(key -> key.startsWith(prefix))
                    .findFirst()
                    .orElse(null));
        }
    }

    /** The kinds or tools that a table lists for a place. */
    final class Names {
        private final Set<String> whole = new HashSet<>();
        private final List<String> prefixes = new ArrayList<>();
        private final Map<String, List<Argument>> editors = new HashMap<>();
        private final Set<String> wordKeys = new HashSet<>();
        private final List<Field> signs = new ArrayList<>();

        void addSign(Field field) {
            signs.add(field);
        }

        boolean hasSign(Json object) {
            return signs.stream().anyMatch(sign -> sign.isIn(object));
        }

        void addWordKeys(List<String> keys) {
            wordKeys.addAll(keys);
        }

        Json wordsOf(Json object) {
            Map<String, Json> fields = object.fields();
            if (!wordKeys.isEmpty()) {
                fields.keySet().retainAll(wordKeys);
            }
            return new Json(fields);
        }

        void add(List<String> names) {
            for (String name : names) {
                if (name.endsWith("*")) {
                    prefixes.add(name.substring(0, name.length() - 1));
                } else {
                    whole.add(name);
                }
            }
        }

        void addEditors(List<String> names, List<Argument> arguments) {
            add(names);
            names.forEach(name -> editors.put(name, arguments));
        }

        boolean has(String name) {
            if (whole.contains(name)) {
                return true;
            }
            for (String prefix : prefixes) {
                if (name.startsWith(prefix)) {
                    return true;
                }
            }
            return false;
        }
    }
}
