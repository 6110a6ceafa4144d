package rekal.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.capture.Limit;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

/** With 512 MB of heap, an input that is past a limit is refused by name, and the good one beside it is taken. */
@Tag("long")
class LimitsIT {
    @TempDir
    Path directory;

    private Installed sandbox;

    @BeforeEach
    void initialize() {
        sandbox = new Installed(directory, "repo");
        sandbox.git("config", "rekal.background", "false");
        sandbox.variables.put("REKAL_JAVA_OPTIONS", "-Xmx512m");
    }

    /** One frame many times over, which is quick to make and unpacks to the whole. */
    private static Path packed(Path file, String piece, int megabytes) {
        byte[] frame = Zstd.compress(piece.repeat((1 << 20) / piece.length()).getBytes(UTF_8));
        IntStream.range(0, megabytes)
                .forEach(_ -> Sandbox.write(file, frame, StandardOpenOption.CREATE, StandardOpenOption.APPEND));
        return file;
    }

    private static void addRecord(Path file, String start, String piece, int times, String end) throws IOException {
        try (Writer writer = Files.newBufferedWriter(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            writer.write(start);
            for (int at = 0; at < times; at++) {
                writer.write(piece);
            }
            writer.write(end + "\n");
        }
    }

    @Test
    void capture() throws IOException {
        String prompt = "{\"type\":\"user\",\"message\":{\"content\":";
        ClaudeTranscript records = sandbox.claude().human("before");
        addRecord(records.file, prompt + '"', "wörd— ".repeat(1000), 11_500, "\"}}");
        addRecord(records.file, prompt, "[", 600, "]".repeat(600) + "}}");
        addRecord(records.file, prompt + "[", "1,", 2_100_000, "1]}}");
        records.human("after");
        ClaudeTranscript endless = sandbox.claude().human("endless");
        try (RandomAccessFile file = new RandomAccessFile(endless.file.toFile(), "rw")) {
            file.setLength(3L << 30);
        }
        Path rollouts = sandbox.home.resolve(".codex/sessions");
        packed(rollouts.resolve("rollout-zeros.jsonl.zst"), "\0", 3000);
        packed(rollouts.resolve("rollout-lines.jsonl.zst"), "\n", 100);
        sandbox.claude().human("pelican");

        String said = sandbox.rekal("init").succeeded().err();

        String[] limits = Stream.of(Limit.TURN, Limit.DEPTH, Limit.VALUES, Limit.TRANSCRIPT, Limit.LINES)
                .map(Limit::description)
                .toArray(String[]::new);
        assertThat(said).contains(limits).contains(records.id, endless.id, "rollout-zeros", "rollout-lines");
        assertThat(sandbox.rekal("status").out()).contains(limits);
        assertThat(
                        sandbox.json(
                                "query",
                                "SELECT list(content ORDER BY content) FILTER (length(content) < 10) AS short, max(length(content)) // 1000 AS longest FROM turns"))
                .hasToString("{\"short\":[\"after\",\"before\",\"endless\",\"pelican\"],\"longest\":4000}");
    }

    @Test
    void importAndQuery() throws IOException {
        sandbox.rekal("init").succeeded();
        Path zeros = packed(sandbox.root.resolve("zeros.zst"), "\0", 1500);
        Path text = packed(sandbox.root.resolve("text.zst"), "User: more\n", 40);
        Path export = Sandbox.write(
                sandbox.root.resolve("export.zst"), Zstd.compress("{\"schema\":\"rekal.export\"".getBytes(UTF_8)));
        packed(export, " ", 300);
        Path deep = Sandbox.write(sandbox.root.resolve("deep.json"), "[".repeat(100_000));
        Path good = Sandbox.write(sandbox.root.resolve("good.md"), "User: pelican\nAssistant: yes\n");

        Output output = sandbox.rekal(Stream.of("import", zeros, text, export, deep, good)
                .map(Object::toString)
                .toArray(String[]::new));

        assertThat(output.err().lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("zeros.zst", Limit.IMPORT.description()),
                        line -> assertThat(line).contains("text.zst", Limit.CONVERSATION.description()),
                        line -> assertThat(line).contains("export.zst", Limit.RECORD.description()),
                        line -> assertThat(line).contains("deep.json", Limit.DEPTH.description()));
        assertThat(output.out()).contains("good.md (text): 2 turns");
        assertThat(sandbox.rekal("search", "word ".repeat(20_000)).err()).contains(Limit.QUERY.description());
    }

    @Test
    void theManualHasEveryLimit() {
        assertThat(Sandbox.read(Installed.CHECKOUT.resolve("docs/troubleshooting.md")))
                .contains(Stream.of(Limit.values()).map(Limit::description).toList());
    }
}
