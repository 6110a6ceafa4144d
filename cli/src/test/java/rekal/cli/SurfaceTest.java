package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;
import rekal.capture.text.Resources;
import rekal.cli.command.Cli;
import rekal.testkit.Output;
import rekal.testkit.ReleasedStore;
import rekal.testkit.Sandbox;
import rekal.testkit.Timeline;

/** Holds all that programs rely on to the lists in {@code surface/}. A line may be added to a list, and never changed or removed. */
class SurfaceTest {
    @TempDir
    Path directory;

    private static List<String> pinned(String name) {
        return Resources.text(SurfaceTest.class, "/surface/" + name + ".txt")
                .lines()
                .toList();
    }

    /** A call that had to give something still works once it need not. */
    private static String madeOptional(String line) {
        return line.replaceFirst("(operand \\d takes) 1$", "$1 0..1").replaceFirst("requires \\[.*", "requires []");
    }

    private static void assertPinned(String name, Collection<String> found) {
        Sandbox.write(Path.of("target/surface", name + ".txt"), String.join("\n", found) + "\n");
        assertThat(pinned(name))
                .filteredOn(line -> !found.contains(line) && !found.contains(madeOptional(line)))
                .as("released, and now gone or changed")
                .isEmpty();
        assertThat(found)
                .filteredOn(line -> !pinned(name).contains(line))
                .as("new: add these to surface/%s.txt", name)
                .isEmpty();
    }

    @Test
    void theJavaApi() {
        assertPinned("api", new ApiListing().lines());
    }

    @Test
    void commandsAndFlags() {
        SortedSet<String> lines = new TreeSet<>();
        Cli.everything().getSubcommands().forEach((name, command) -> {
            lines.add(name);
            command.getCommandSpec()
                    .options()
                    .forEach(option -> Stream.of(option.names())
                            .forEach(flag -> lines.add(name + " " + flag + " takes " + option.arity())));
            command.getCommandSpec()
                    .positionalParameters()
                    .forEach(operand -> lines.add(name + " operand " + operand.index() + " takes " + operand.arity()));
        });
        assertPinned("commands", lines);
    }

    @Test
    void documentedTablesAndColumns() {
        String documented = Pattern.compile("(?m)^\\| `(\\w+)` \\|")
                .matcher(Sandbox.read(Path.of(System.getProperty("rekal.root"), "docs/ledger.md")))
                .results()
                .map(row -> "'" + row.group(1) + "'")
                .collect(Collectors.joining(", "));
        assertPinned(
                "tables",
                TestRepository.prepared(directory)
                        .rows(
                                "SELECT concat(table_name, '.', column_name, ' ', data_type) FROM duckdb_columns() WHERE table_name IN ("
                                        + documented + ") ORDER BY table_name, column_index"));
    }

    @Test
    void mcpTools() {
        TestRepository repository = TestRepository.prepared(directory);
        SortedSet<String> lines = new TreeSet<>();
        for (Json tool : McpClient.ask(repository, "{'jsonrpc':'2.0','id':9,'method':'tools/list'}")
                .getFirst()
                .get("result")
                .get("tools")
                .items()) {
            lines.add(tool.text("name") + " requires " + tool.get("inputSchema").get("required"));
            tool.get("inputSchema")
                    .get("properties")
                    .fields()
                    .forEach((name, schema) -> lines.add(tool.text("name") + " " + name + " " + schema.text("type")));
        }
        assertPinned("mcp", lines);
    }

    /** Each line of {@code exit-codes.txt} is a code and a command line. They run in order, on the released sample. */
    @Test
    void exitCodesAndJsonFields() {
        TestRepository repository = ReleasedStore.unpack(new TestRepository(directory, "unused"), 1);
        repository.git("config", "rekal.report.critical", "Retry.java");
        repository.rekal("init").succeeded();
        repository.claude().human("Write the notes again").edit(repository.folder.resolve("b.txt"), Timeline.CACHE);
        repository.commitText("b.txt", Timeline.CACHE);
        repository.git("push", "--quiet", "origin", "main");
        repository.commitText(
                "Retry.java",
                Sandbox.read(repository.folder.resolve("Retry.java")).replace("12", "13"));
        repository.git("push", "--quiet", "origin", "main");
        shareAsATeammate(repository.root.resolve("remote.git"));
        Sandbox.write(repository.root.resolve("chat.md"), "User: Is the zeppelin ready?\nAssistant: It is.\n");
        String snapshot = repository
                .json("freeze", "--list")
                .get("snapshots")
                .items()
                .getFirst()
                .text("id");
        SortedSet<String> fields = new TreeSet<>();
        for (String line : pinned("exit-codes")) {
            String[] arguments = line.substring(2)
                    .replace("SESSION", ReleasedStore.CLAUDE_SESSION)
                    .replace("SNAPSHOT", snapshot)
                    .split(" ");
            Output output = repository.answering("n\n", arguments);
            assertThat(output.exitCode()).as("%s: %s", line, output.err()).isEqualTo(line.charAt(0) - '0');
            if (line.contains("--json")) {
                collect(arguments[0] + " ", JsonText.parse(output.out()), fields);
            }
        }
        assertPinned("json", fields);
    }

    /** So that there is a ref to adopt. */
    private void shareAsATeammate(Path remote) {
        TestRepository mate = TestRepository.prepared(SafeFiles.createFolder(directory.resolve("mate")));
        mate.git("config", "user.email", "mate@example.com");
        mate.git("remote", "add", "origin", remote.toString());
        Timeline timeline = new Timeline(mate);
        timeline.agentWrites("Cache.java", Timeline.CACHE);
        timeline.commit("Cache");
        mate.git("push", "--quiet", "origin", "HEAD:refs/heads/cache");
        mate.rekal("push", "--yes").succeeded();
    }

    private static void collect(String path, Json value, Set<String> fields) {
        fields.add(path.strip()
                + switch (value.value()) {
                    case String _ -> " text";
                    case Number _ -> " number";
                    case Boolean _ -> " boolean";
                    case null, default -> "";
                });
        value.items().forEach(item -> collect(path + "[]", item, fields));
        value.fields().forEach((name, field) -> collect(path + "." + name, field, fields));
    }
}
