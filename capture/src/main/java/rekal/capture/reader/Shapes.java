package rekal.capture.reader;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rekal.capture.json.Json;
import rekal.capture.text.Resources;

/**
 * Describes a value without giving any of it away: its shape is the type at each path.
 *
 * <p>A key can be a person's text too, such as a path, a question or a name in their code. So only the words of {@code key-words.txt} are
 * kept of it, and {@code *} stands for any other.
 */
final class Shapes {
    static final int MOST_PATHS = 30;

    private static final int DEPTH = 7;
    private static final int ITEMS = 20;
    private static final Pattern KEY = Pattern.compile("[$_]?[A-Za-z]{1,32}(?:_[A-Za-z]{1,16}){0,3}");
    private static final Pattern WORD = Pattern.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])");
    private static final Set<String> WORDS = Resources.text(Shapes.class, "key-words.txt")
            .lines()
            .filter(line -> !line.startsWith("#"))
            .flatMap(Pattern.compile(" ")::splitAsStream)
            .collect(Collectors.toUnmodifiableSet());

    /** Under these keys one word is text. Elsewhere it is more likely an id or a state. */
    private static final Pattern TEXT_KEY = Pattern.compile(
            "(?i)\\w*(?:text|contents?|message|prompt|summary|string|answers?|question)|text\\w+|value|data|body|plan|response|command|lines");

    private static final int LONGEST_WORD = 200;
    private static final Pattern PATH = Pattern.compile("(?:~?/[^\\s/]+/|[A-Za-z]:\\\\|file:)[^\\n]*");

    /** Two words, or a letter of a script that may have no spaces. */
    private static final Pattern PROSE = Pattern.compile("\\p{L}\\S{0,3}\\s+\\S{0,3}\\p{L}|[\\p{L}&&\\P{ASCII}]");

    private record Node(String path, Json value, int depth) {}

    private Shapes() {}

    /** Of a large value, the paths nearest to its top. */
    static Map<String, String> of(Json value) {
        Map<String, String> shape = new TreeMap<>();
        Deque<Node> waiting = new ArrayDeque<>(List.of(new Node("", value, 0)));
        while (!waiting.isEmpty() && shape.size() < MOST_PATHS) {
            Node node = waiting.remove();
            Map<String, Json> fields = node.value().fields();
            List<Json> items = node.value().items();
            if (node.depth() == DEPTH || (fields.isEmpty() && items.isEmpty())) {
                shape.putIfAbsent(node.path().isEmpty() ? "." : node.path(), typeOf(node.value()));
                continue;
            }
            fields.entrySet().stream()
                    .limit(MOST_PATHS)
                    .forEach(field -> waiting.add(
                            new Node(node.path() + "." + masked(field.getKey()), field.getValue(), node.depth() + 1)));
            items.stream()
                    .limit(ITEMS)
                    .forEach(item -> waiting.add(new Node(node.path() + "[]", item, node.depth() + 1)));
        }
        return shape;
    }

    static String masked(String key) {
        if (!KEY.matcher(key).matches()) {
            return "*";
        }
        return WORD.matcher(key)
                .replaceAll(word -> WORDS.contains(word.group().toLowerCase(Locale.ROOT)) ? word.group() : "*")
                .replaceAll("\\*[*_]*\\*", "*");
    }

    /** The words of a name in snake or camel case, in lower case. */
    static List<String> wordsOf(String name) {
        return WORD.matcher(name)
                .results()
                .map(word -> word.group().toLowerCase(Locale.ROOT))
                .toList();
    }

    private static String typeOf(Json value) {
        return switch (value.value()) {
            case null -> "null";
            case String _ -> "text";
            case Number _ -> "number";
            case Boolean _ -> "boolean";
            case List<?> _ -> "list";
            default -> "object";
        };
    }

    /** Whether it has words or lines, beside ids, paths, times and states. */
    static boolean holdsText(Json value) {
        return holdsText("text", value);
    }

    private static boolean holdsText(String key, Json value) {
        String text = value.text();
        if (!text.isBlank()) {
            return TEXT_KEY.matcher(key).matches()
                    ? text.length() <= LONGEST_WORD || PROSE.matcher(text).find()
                    : PROSE.matcher(text).find() && !PATH.matcher(text).matches();
        }
        return value.items().stream().anyMatch(item -> holdsText(key, item))
                || value.fields().entrySet().stream().anyMatch(field -> holdsText(field.getKey(), field.getValue()));
    }
}
