package rekal.agents.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rekal.capture.json.JsonText;
import rekal.capture.session.Hashes;

/** Something of rekal's in one of an agent's files. An empty text stands for no file. */
public interface SettingsEntry {
    /** From the root of a work tree, unless it is absolute. */
    String file();

    String addTo(String text) throws IOException;

    String removeFrom(String text) throws IOException;

    /** A file that is rekal's alone. One of the user's by that name is left alone, and so is one that they have edited. */
    record OwnFile(String file, String content) implements SettingsEntry {
        static final String MARK = "<!-- Written by 'rekal init --agent'. -->";

        /** The SHA-256 of each text that earlier releases wrote between the front matter and the mark, without white space. */
        private static final Set<String> EARLIER = Set.of(
                "a2eddf40f013d0def32e35ec3b1133c5e04c0bddee49c2c9fb90972f6e144651",
                "e263982bc2ab13c698b29883f3a6ed2bd4eac2c3e9be75f12007f4760c3cf25d",
                "5e19dc643beaead86ea1628485f9e8de9df7811810f4dcd14f154c02f00e93e2");

        private OwnHooks marked() {
            return new OwnHooks(file, content + "\n" + MARK + "\n");
        }

        /** Nothing, for a file that an earlier release wrote and nobody has edited. */
        private String withoutEarlier(String text) {
            String frontMatter = Hashes.dense(content.substring(0, content.indexOf("\n---\n") + "\n---\n".length()));
            String bare = Hashes.dense(text);
            String mark = Hashes.dense(MARK);
            boolean isEarlier = bare.startsWith(frontMatter)
                    && bare.endsWith(mark)
                    && EARLIER.contains(
                            Hashes.sha256Hex(bare.substring(frontMatter.length(), bare.length() - mark.length())
                                    .getBytes(UTF_8)));
            return isEarlier ? "" : text;
        }

        @Override
        public String addTo(String text) throws IOException {
            return marked().addTo(withoutEarlier(text));
        }

        @Override
        public String removeFrom(String text) {
            return marked().removeFrom(withoutEarlier(text));
        }
    }

    /**
     * A file of hooks that is rekal's alone, and can have no comment. It too is the user's once it differs by more than spacing.
     *
     * @param earlier the SHA-256 of each text that earlier releases wrote, without its white space
     */
    record OwnHooks(String file, String content, Set<String> earlier) implements SettingsEntry {
        public OwnHooks(String file, String content) {
            this(file, content, Set.of());
        }

        @Override
        public String addTo(String text) throws IOException {
            if (!removeFrom(text).isEmpty()) {
                throw new IOException("it is not as rekal writes it");
            }
            return content;
        }

        @Override
        public String removeFrom(String text) {
            String bare = text.replaceAll("\\s", "");
            boolean isRekals = bare.equals(content.replaceAll("\\s", ""))
                    || earlier.contains(Hashes.sha256Hex(bare.getBytes(UTF_8)));
            return isRekals ? "" : text;
        }
    }

    /** A field that a JSON file must have, or that its agent adds by itself. It goes once it is all that the file has. */
    record Companion(String file, String name, @Nullable Object value) implements SettingsEntry {
        @Override
        public String addTo(String text) throws IOException {
            return value == null || JsonText.parse(text).get(name).isPresent() || text.contains('"' + name + '"')
                    ? text
                    : JsonEdit.of(text).add(List.of(), name, value).text();
        }

        @Override
        public String removeFrom(String text) {
            return JsonText.parse(text).fields().keySet().equals(Set.of(name)) ? "" : text;
        }
    }

    /** A server in a JSON file. One that the user has written or added to is theirs, and stays. */
    record Server(String file, List<String> path, String name, Object value) implements SettingsEntry {
        @Override
        public String addTo(String text) throws IOException {
            JsonEdit without = JsonEdit.of(removeFrom(text));
            if (!without.remove(path, (key, _) -> key.equals(name)).equals(without)) {
                throw new IOException("it has a server named " + name + " of your own");
            }
            return text.contains(JsonText.write(value)) && !removeFrom(text).equals(text)
                    ? text
                    : without.add(path, name, value).text();
        }

        @Override
        public String removeFrom(String text) throws IOException {
            return JsonEdit.without(
                    text,
                    path,
                    (key, member) -> key.equals(name)
                            && (member.contains("\"mcp\"") || member.contains(AgentSettings.HOOK_SCRIPT))
                            && JsonText.parse(JsonText.write(value))
                                    .fields()
                                    .keySet()
                                    .containsAll(JsonText.parse(member).fields().keySet()));
        }
    }

    /** A key at the top of a TOML file. If the user has set it, theirs stands. */
    record TomlKey(String file, String name, long value) implements SettingsEntry {
        private static final String MARK = " # for rekal's server";

        @Override
        public String addTo(String text) {
            // A byte order mark must stay first.
            int start = text.startsWith("\uFEFF") ? 1 : 0;
            return text.contains(name)
                    ? text
                    : text.substring(0, start) + name + " = " + value + MARK + "\n" + text.substring(start);
        }

        @Override
        public String removeFrom(String text) {
            return text.replaceFirst("(?m)(?:^|(?<=\uFEFF))" + Pattern.quote(name) + " = \\d+" + MARK + "\\R", "");
        }
    }

    /** A table at the end of a TOML file. One that the user has added to is theirs, and stays. */
    record TomlTable(String file, String name, String body) implements SettingsEntry {
        @Override
        public String addTo(String text) throws IOException {
            String without = removeFrom(text);
            if (isDefinedIn(without)) {
                throw new IOException("it defines " + name + " in another way");
            }
            String table = "[" + name + "]\n" + body;
            return text.contains(table) ? text : without + (without.isEmpty() ? "" : "\n") + table;
        }

        /** As a table, by a dotted key, or within its parent. An agent refuses to start if a table is defined twice. */
        private boolean isDefinedIn(String text) {
            String bare = text.replaceAll("[\\h\"'\uFEFF]", "");
            String parent = Pattern.quote(name.substring(0, name.indexOf('.')));
            String child = Pattern.quote(name.substring(name.indexOf('.') + 1));
            return has(bare, "\\[?" + Pattern.quote(name) + "[\\].=]")
                    || has(bare, parent + "=")
                    || (has(bare, "\\[" + parent + "]") && has(bare, child + "[.=]"));
        }

        private static boolean has(String text, String lineStart) {
            return Pattern.compile("(?m)^" + lineStart).matcher(text).find();
        }

        @Override
        public String removeFrom(String text) {
            Matcher table = Pattern.compile("(?m)(\\R?)^\\[" + Pattern.quote(name)
                            + "]\\Rcommand = .*\\Rargs = .*+(?:\\Renv_vars = \\[\"HF_HOME\".*+)?\\R?(?=(?:\\s|#.*)*+(?:\\z|\\[(?!"
                            + Pattern.quote(name)
                            + "\\.)))")
                    .matcher(text);
            if (!table.find()) {
                return text;
            }
            String before = text.substring(0, table.start());
            String after = text.substring(table.end());
            // With no blank line on either side, the lines around it would run together.
            boolean joinsLines = !before.isEmpty() && !before.endsWith("\n") && after.matches("(?s)[^\\r\\n].*");
            return before + (joinsLines ? table.group(1) : "") + after;
        }
    }
}
