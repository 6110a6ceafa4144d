package rekal.agents;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import rekal.agents.imports.ImportFormats;
import rekal.capture.Limit;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Findings;
import rekal.capture.reader.ImportFile;
import rekal.capture.reader.JsonLines;
import rekal.capture.reader.Position;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

/** Damage costs only what it touches, and is never passed over in silence. */
class DamagedTranscriptsTest extends ReaderTestCase {
    /** One more record of a session, not yet in its file. */
    private String record(ClaudeTranscript session, String text) {
        Path own = session.file;
        session.file = fixtures.home.resolve(UUID.randomUUID().toString());
        String line = Sandbox.read(session.human(text).file).strip();
        session.file = own;
        return line;
    }

    @Test
    void aHalfWrittenLastLineWaits() {
        ClaudeTranscript session = fixtures.claude().human("one");
        String line = record(session, "two");
        Sandbox.append(session.file, line.substring(0, 90));
        Events before = read();
        assertThat(before.turns()).containsExactly("human|one");
        assertThat(before.problems()).isEmpty();

        Sandbox.append(session.file, line.substring(90));
        Events after = read();
        assertThat(after.turns()).containsExactly("human|one", "human|two");
        assertThat(after.problems()).isEmpty();
    }

    @Test
    void aDamagedRecordCostsThatRecordAlone() {
        ClaudeTranscript session = fixtures.claude();
        Sandbox.append(
                session.file,
                "\uFEFF" + record(session, "bom") + "\r\n\nnot json\n"
                        + record(session, "cut").substring(0, 70) + record(session, "whole {\"") + "\n"
                        + record(session, "left") + record(session, "right") + "\n\0\0\0" + record(session, "nul")
                        + "\n[1]\n{\"type\":\"user\",\"message\":7}\n");

        Events events = read();
        assertThat(events.problems()).containsExactly("skipped 3 damaged record(s) in " + session.file);
        assertThat(events.turns())
                .containsExactly("human|bom", "human|whole {\"", "human|left", "human|right", "human|nul");
        assertThat(read().problems()).isEmpty();
    }

    @Test
    @Tag("long")
    void aLongLineIsReadAndAnEndlessOneIsSkippedWithAWarning() throws IOException {
        ClaudeTranscript session = fixtures.claude()
                .human("before")
                .shell("git commit -m x", "x".repeat(30 << 20) + "\n[main 1a2b3c4] Found");
        try (RandomAccessFile file = new RandomAccessFile(session.file.toFile(), "rw")) {
            file.setLength(file.length() + JsonLines.MAX_LINE_BYTES + 10);
        }
        Sandbox.append(session.file, "\n");
        session.human("after");

        Events events = read();
        assertThat(events.problems()).singleElement().asString().contains("1 line(s) longer than 128 MiB");
        assertThat(events.turns()).containsExactly("human|before", "human|after");
        assertThat(events.commits()).containsExactly("1a2b3c4|Found");
    }

    @ParameterizedTest
    @MethodSource("rekal.agents.AgentsTest#growingLayouts")
    void aFileThatIsAllDamageIsAProblem(String layout) {
        Path file = Sandbox.write(fixtures.layouts().get(layout).get(), "{\"cut\":[\n\u0001 short\n");

        Events events = read();

        assertThat(events.turns()).isEmpty();
        assertThat(events.problems()).isNotEmpty().allMatch(problem -> problem.contains(file.toString()));
    }

    @Test
    @Timeout(120)
    void noDamageMakesAReaderFail() throws IOException {
        damageEveryLayout(20);
    }

    @Test
    @Tag("long")
    void norDoesMuchMoreOfIt() throws IOException {
        damageEveryLayout(150);
    }

    /** Mutates bytes, and swaps values for ones of other types. */
    private void damageEveryLayout(int rounds) throws IOException {
        List<Path> files = new ArrayList<>(
                fixtures.layouts().values().stream().map(Supplier::get).toList());
        files.add(fixtures.claude().human("hello there").shell("git commit -m x", "[main abcdef1] x").file);
        files.add(fixtures.write(
                "chat.md", "# Title\n\n**User:** $REQUEST\n```\nx\n```\n[2026-01-01 10:00] Assistant: $ANSWER\n"));
        files.add(fixtures.write(
                "chat.json",
                "{'sessionId':'s','messages':[{'role':'user','content':'$REQUEST','timestamp':$MILLIS,'tokens':3}]}"));
        List<String> values = List.of(
                "null",
                "[]",
                "{}",
                "-1",
                "1e99",
                "99999999999999999999",
                "true",
                "\"\"",
                "\"\\ud83d\"",
                "\"\\u0000\"",
                "[[null]]",
                "\"{\"",
                "[".repeat(3000));
        Pattern value = Pattern.compile("(?<=\":)(\"[^\"]*\"|\\d+|\\{[^{}]*}|\\[[^\\[\\]]*])");
        Random random = new Random(7);
        AtomicInteger events = new AtomicInteger();
        EventSink sink = _ -> events.incrementAndGet();
        for (Path file : files) {
            String original = new String(Files.readAllBytes(file), StandardCharsets.ISO_8859_1);
            for (int round = 0; round < (original.startsWith("SQLite") ? rounds / 4 : rounds); round++) {
                StringBuilder text = new StringBuilder(
                        original.startsWith("SQLite")
                                ? original
                                : value.matcher(original)
                                        .replaceAll(match -> Matcher.quoteReplacement(
                                                random.nextInt(12) == 0
                                                        ? values.get(random.nextInt(values.size()))
                                                        : match.group())));
                for (int flips = random.nextInt(3) * (1 + text.length() / 2000); flips > 0; flips--) {
                    text.setCharAt(random.nextInt(text.length()), (char) random.nextInt(256));
                }
                Files.write(
                        file,
                        text.substring(0, random.nextInt(5) == 0 ? random.nextInt(text.length()) : text.length())
                                .getBytes(StandardCharsets.ISO_8859_1));
                readEverywhere(file, sink);
            }
        }

        assertThat(events).hasValueGreaterThan(35 * rounds);
    }

    /** A reader may fail only with one of these two exceptions, and with a message. Any other is a bug. */
    private void readEverywhere(Path file, EventSink sink) {
        try {
            ImportFormats.read(ImportFile.of(file, "/", UTF_8), Agents.ALL, sink);
        } catch (IOException | Limit.Exceeded named) {
            assertThat(named).hasMessageMatching("(?s).+");
        }
        for (Agent agent : Agents.ALL) {
            if (folders(agent).stream().noneMatch(file::startsWith)) {
                continue;
            }
            for (Findings.Found found : find(agent).files()) {
                try {
                    agent.read(found, Position.START, sink);
                } catch (IOException | Limit.Exceeded named) {
                    assertThat(named).hasMessageMatching("(?s).+");
                }
            }
        }
    }
}
