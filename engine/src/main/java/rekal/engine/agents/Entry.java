package rekal.engine.agents;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import rekal.capture.json.JsonText;

/** Something of rekal's in one of an agent's files. An empty text stands for no file. */
sealed interface Entry {
    /** From the root of a work tree, unless it is absolute. */
    String file();

    String addTo(String text) throws IOException;

    String removeFrom(String text) throws IOException;

    /** A file that is rekal's alone. One of the user's by that name is left alone. */
    record Whole(String file, String content) implements Entry {
        static final String MARK = "<!-- Written by 'rekal init --agent'. -->";

        @Override
        public String addTo(String text) throws IOException {
            if (!removeFrom(text).isEmpty()) {
                throw new IOException("rekal did not write it");
            }
            return content + "\n" + MARK + "\n";
        }

        @Override
        public String removeFrom(String text) {
            return text.contains(MARK) ? "" : text;
        }
    }

    /** A member of a JSON object, or with an empty name an item of an array. */
    record Member(String file, List<String> path, String name, Object value) implements Entry {
        @Override
        public String addTo(String text) throws IOException {
            if (text.contains(JsonText.write(value)) && !removeFrom(text).equals(text)) {
                return text;
            }
            String without = removeFrom(text);
            return new JsonEdit(without.isBlank() ? "{\n}\n" : without)
                    .add(path, name, value)
                    .text();
        }

        @Override
        public String removeFrom(String text) throws IOException {
            if (text.isBlank()) {
                return text;
            }
            JsonEdit rest = new JsonEdit(text)
                    .remove(path, (key, member) -> name.isEmpty() ? member.contains("/rekal/hook") : key.equals(name));
            return rest.isEmpty() && !rest.text().equals(text) ? "" : rest.text();
        }
    }

    /** A table at the end of a TOML file. */
    record Table(String file, String name, String body) implements Entry {
        @Override
        public String addTo(String text) throws IOException {
            String without = removeFrom(text);
            if (without.matches(
                    "(?s).*(?m:^)\\s*(?:\\Q" + name + "\\E\\b|" + name.replaceFirst("\\..*", "") + "\\s*=).*")) {
                throw new IOException("it defines " + name + " in another way");
            }
            return without + (without.isEmpty() ? "" : "\n") + "[" + name + "]\n" + body;
        }

        @Override
        public String removeFrom(String text) {
            return text.replaceFirst("(?m)\\R?^\\[" + Pattern.quote(name) + "]\\R(?:\\w+ = .*\\R?){0,20}", "");
        }
    }
}
