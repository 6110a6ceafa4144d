package rekal.agents.settings;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rekal.capture.json.JsonText;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** Adds to a settings file and takes from it, and leaves every other byte as it is, comments too. */
public record JsonEdit(String text) {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();

    /** A value. {@code from} is where its name starts if it has one, and {@code start} where it does itself. */
    private record Node(String name, int from, int start, int end, List<Node> children) {
        Optional<Node> child(String wanted) {
            return children.stream().filter(child -> child.name.equals(wanted)).findFirst();
        }
    }

    /** Puts a value first in the object or array at a path, which is made if need be. An empty {@code name} means an array. */
    public JsonEdit add(List<String> path, String name, Object value) throws IOException {
        Node node = root();
        int depth = 0;
        for (; depth < path.size() && node.child(path.get(depth)).isPresent(); depth++) {
            node = node.child(path.get(depth)).orElseThrow();
        }
        if (text.charAt(node.start()) != (depth == path.size() && name.isEmpty() ? '[' : '{')) {
            throw new IOException("'" + node.name() + "' in it is not what the agent's manual describes");
        }
        String member = (name.isEmpty() ? "" : JsonText.write(name) + ": ") + JsonText.write(value);
        for (int level = path.size(); level > depth; level--) {
            boolean array = level == path.size() && name.isEmpty();
            member = JsonText.write(path.get(level - 1)) + ": " + (array ? "[" : "{") + indent(level + 1) + member
                    + indent(level) + (array ? "]" : "}");
        }
        int at = node.start() + 1;
        return new JsonEdit(text.substring(0, at)
                + indent(depth + 1)
                + member
                + (node.children().isEmpty() ? "" : ",")
                + text.substring(at));
    }

    private String indent(int depth) {
        return (text.contains("\r\n") ? "\r\n" : "\n") + "  ".repeat(depth);
    }

    /** Takes out the first member at a path that a test accepts by its name and text, and whatever that leaves empty. An empty step is the item that it accepts. */
    JsonEdit remove(List<String> path, BiPredicate<String, String> wanted) throws IOException {
        List<Node> line = new ArrayList<>(List.of(root()));
        path.forEach(name -> line.getLast().children().stream()
                .filter(child -> child.name().equals(name)
                        && (!name.isEmpty() || wanted.test(name, text.substring(child.start(), child.end()))))
                .findFirst()
                .ifPresent(line::add));
        Optional<Node> found = line.getLast().children().stream()
                .filter(child -> wanted.test(child.name(), text.substring(child.start(), child.end())))
                .findFirst();
        if (line.size() <= path.size() || found.isEmpty()) {
            return this;
        }
        Node gone = found.get();
        while (line.size() > 1 && line.getLast().children().size() == 1) {
            gone = line.removeLast();
        }
        List<Node> siblings = line.getLast().children();
        int from = text.substring(0, gone.from()).stripTrailing().length();
        Matcher comma = Pattern.compile("\\s*,").matcher(text).region(gone.end(), text.length());
        if (comma.lookingAt()) {
            return new JsonEdit(text.substring(0, from) + text.substring(comma.end()));
        }
        return new JsonEdit(text.substring(
                        0,
                        siblings.size() == 1
                                ? from
                                : siblings.get(Math.max(0, siblings.indexOf(gone) - 1))
                                        .end())
                + text.substring(gone.end()));
    }

    public static JsonEdit of(String text) {
        return new JsonEdit(text.isBlank() ? "{\n}\n" : text);
    }

    /** As {@link #remove}; empty if nothing else is left. */
    public static String without(String text, List<String> path, BiPredicate<String, String> wanted)
            throws IOException {
        String rest =
                text.isBlank() ? text : new JsonEdit(text).remove(path, wanted).text();
        return !rest.equals(text) && rest.matches("\\s*\\{\\s*}\\s*") ? "" : rest;
    }

    private Node root() throws IOException {
        try (JsonParser parser = FACTORY.createParser(
                ObjectReadContext.empty(), text.replace('\uFEFF', ' ').toCharArray())) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw new IOException("it is not a JSON object");
            }
            return node(parser, "", offset(parser));
        } catch (JacksonException cause) {
            throw new IOException("it is not valid JSON", cause);
        }
    }

    private static Node node(JsonParser parser, String name, int from) {
        int start = offset(parser);
        List<Node> children = new ArrayList<>();
        if (parser.currentToken().isStructStart()) {
            for (JsonToken token = parser.nextToken(); !token.isStructEnd(); token = parser.nextToken()) {
                int childFrom = offset(parser);
                String childName = token == JsonToken.PROPERTY_NAME ? parser.currentName() : "";
                if (token == JsonToken.PROPERTY_NAME) {
                    parser.nextToken();
                }
                children.add(node(parser, childName, childFrom));
            }
        }
        parser.finishToken();
        return new Node(name, from, start, (int) parser.currentLocation().getCharOffset(), children);
    }

    private static int offset(JsonParser parser) {
        return (int) parser.currentTokenLocation().getCharOffset();
    }
}
