package rekal.agents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestReporter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.reader.Findings;
import rekal.capture.reader.Folders;
import rekal.capture.reader.Sqlite;
import rekal.capture.reader.WholeRecords;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.CursorFiles;
import rekal.testkit.transcripts.Fixtures;

/** Whatever kind an agent renames, a turn or an edit that is lost by it does not go in silence. Today's files raise no alarm. */
class RenamedKindsTest extends ReaderTestCase {
    private final Renaming renaming = new Renaming();

    static Stream<String> layouts() {
        return AgentsTest.layouts().stream();
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void inEachLayout(String layout) throws IOException {
        fixtures.layouts().get(layout).get();
        Agent agent = Agents.named(layout.split(" ")[0]).orElseThrow();

        renaming.of(
                layout,
                agent,
                Sandbox.filesIn(agent.writesInWorkTree() ? fixtures.folder : fixtures.home),
                () -> find(agent).files());

        assertNothingIsSilent();
    }

    @Test
    void inCursorsText() throws IOException {
        Agent cursor = Agents.named("cursor").orElseThrow();
        String exchange = """
                user:
                <user_query>
                $REQUEST
                </user_query>

                assistant:
                [Thinking] It is in a.txt.
                Looking.
                [Tool call] StrReplace
                  path: a.txt
                  old_string: one
                two
                  new_string: $LINE
                [Tool call] Write
                  path: b.txt
                  contents: $LINE

                [Tool result] StrReplace

                assistant:
                $ANSWER

                """;
        Path file = fixtures.write(CursorFiles.projectFolder(fixtures) + "c.txt", exchange.repeat(2));

        renaming.of("text", cursor, List.of(file), () -> find(cursor).files());

        assertNothingIsSilent();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a.txt\n```\n$LINE\n```",
                "```diff\n--- a.txt\n+++ a.txt\n@@ ... @@\n-one\n+$LINE\n```",
                "*** Begin Patch\n*** Update File: a.txt\n@@\n-one\n+$LINE\n*** End Patch"
            })
    void inAidersOtherEditFormats(String edit) throws IOException {
        Agent aider = Agents.named("aider").orElseThrow();
        Path file = fixtures.write(
                fixtures.folder.resolve(".aider.chat.history.md").toString(),
                "\n# aider chat started at 2026-02-02 02:40:00\n\n#### $REQUEST  \n\n$ANSWER\n\n" + edit
                        + "\n\n> Tokens: 2 sent, 7 received.  \n> Applied edit to a.txt  \n");
        assertThat(read().written()).containsExactly("a.txt|" + Fixtures.lineOf(file));

        renaming.of("history", aider, List.of(file), () -> find(aider).files());

        assertNothingIsSilent();
    }

    @Tag("long")
    @ParameterizedTest
    @ValueSource(strings = {"aider", "claude-code", "codex", "copilot-cli", "cursor", "gemini-cli", "kiro", "opencode"})
    void inEachPublicTranscript(String source, TestReporter reporter) throws IOException, SQLException {
        Path samples = Sandbox.shared().resolve("transcripts").resolve(source);
        assumeTrue(Files.isDirectory(samples), "no public transcripts at " + samples);
        Agent agent = Agents.named(source).orElseThrow();

        for (Path sample : Sandbox.filesIn(samples)) {
            if (sample.toString().matches(".*(?:\\.jsonl|/transcript\\.md|/convo\\.json|/sample_\\w+\\.json)")) {
                Path file = stage(source, sample);
                renaming.of(samples.relativize(sample).toString(), agent, List.of(file), () -> found(agent, file));
                Files.delete(file);
            }
        }

        reporter.publishEntry(source, renaming.toString());
        assertNothingIsSilent();
    }

    private void assertNothingIsSilent() {
        assertThat(renaming.falseAlarms).isEmpty();
        assertThat(renaming.silentLosses).isEmpty();
        assertThat(renaming.losses).isPositive();
    }

    private List<Findings.Found> found(Agent agent, Path file) {
        Findings findings = new Findings();
        if (file.toString().endsWith("db")) {
            agent.find(file.resolve("..").normalize(), List.of(fixtures.folder, Folders.ANYWHERE), findings);
        } else {
            findings.add(file, fixtures.folder.toString());
        }
        return findings.files();
    }

    /** Rows that were dumped from a database go back into one. */
    private Path stage(String source, Path sample) throws IOException, SQLException {
        if (source.equals("opencode")) {
            return openCodeDatabase(sample);
        }
        if (source.equals("cursor") && sample.endsWith("convo.json")) {
            return cursorDatabase(WholeRecords.jsonOrAbsent(sample));
        }
        return Files.copy(
                sample, Files.createDirectories(fixtures.home.resolve("chats")).resolve(sample.getFileName()));
    }

    private Path openCodeDatabase(Path sample) throws SQLException {
        List<Json> messages = new ArrayList<>();
        if (sample.endsWith("convo.json")) {
            messages.addAll(WholeRecords.jsonOrAbsent(sample).get("messages").items());
        } else {
            Sandbox.read(sample)
                    .lines()
                    .map(JsonText::parse)
                    .forEach(part -> messages.add(new Json(
                            Json.object("info", Json.object("role", part.text("_role")), "parts", List.of(part)))));
        }
        Path file = fixtures.home.resolve("opencode.db");
        try (Connection database = fixtures.open(file)) {
            database.setAutoCommit(false);
            fixtures.sql(database, """
                    CREATE TABLE session (id, directory);
                    CREATE TABLE message (id, session_id, time_created, data);
                    CREATE TABLE part (id INTEGER PRIMARY KEY, message_id, session_id, data);
                    INSERT INTO session VALUES (`s`, `$ROOT`)""");
            for (int at = 0; at < messages.size(); at++) {
                insert(
                        database,
                        "message VALUES (?, 's', " + at + ", ?)",
                        "m" + at,
                        messages.get(at).get("info"));
                for (Json part : messages.get(at).get("parts").items()) {
                    insert(database, "part VALUES (NULL, ?, 's', ?)", "m" + at, part);
                }
            }
            database.commit();
        }
        return file;
    }

    private Path cursorDatabase(Json dump) throws SQLException {
        Path file = fixtures.cursorDatabase();
        try (Connection database = fixtures.open(file)) {
            String id = Sandbox.unchecked(
                    () -> Sqlite.idOf(find(Agents.named("cursor").orElseThrow())
                                    .files()
                                    .getFirst()
                                    .path())
                            .orElseThrow());
            fixtures.sql(database, "DELETE FROM cursorDiskKV");
            insert(database, "cursorDiskKV VALUES (?, ?)", "composerData:" + id, dump.get("data"));
            for (Json bubble : dump.get("bubbles").items()) {
                insert(
                        database,
                        "cursorDiskKV VALUES (?, ?)",
                        "bubbleId:" + id + ":" + bubble.text("bubbleId"),
                        bubble);
            }
        }
        return file;
    }

    private static void insert(Connection database, String into, String key, Json value) throws SQLException {
        try (PreparedStatement insert = database.prepareStatement("INSERT INTO " + into)) {
            insert.setString(1, key);
            insert.setString(2, value.toString());
            insert.execute();
        }
    }
}
