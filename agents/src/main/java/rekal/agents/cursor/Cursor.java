package rekal.agents.cursor;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rekal.agents.Agent;
import rekal.agents.hooks.HookDialect;
import rekal.agents.settings.AgentSettings;
import rekal.agents.settings.SettingsEntry;
import rekal.capture.json.Json;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Findings;
import rekal.capture.reader.ImportFile;
import rekal.capture.reader.Position;
import rekal.capture.reader.Sqlite;
import rekal.capture.reader.TypedWords;

/** Finds and reads Cursor's conversations. One may be both a transcript and rows of the database, which knows more and is read first. */
public final class Cursor implements Agent {
    static final String SOURCE = "cursor";

    private static final String DATABASE = "state.vscdb";

    @Override
    public String source() {
        return SOURCE;
    }

    @Override
    public TypedWords typedWords() {
        return CursorPrompts.WORDS;
    }

    @Override
    public void find(Path folder, Collection<Path> workTrees, Findings findings) {
        if (folder.endsWith("globalStorage")) {
            Path file = folder.resolve(DATABASE);
            Sqlite.survey(file, findings, database -> new Composers(database).inWorkspaces(file, workTrees));
            return;
        }
        for (Path project : findings.list(folder)) {
            ProjectSlugs.workspaceOf(project, workTrees)
                    .ifPresent(launch -> findings.walk(
                            project.resolve("agent-transcripts"),
                            launch,
                            file -> file.toString().endsWith(".jsonl")
                                    || file.toString().endsWith(".txt")));
        }
    }

    @Override
    public Position read(Findings.Found transcript, Position from, EventSink sink) throws IOException {
        Path file = transcript.path();
        Optional<String> id = Sqlite.idOf(file);
        if (id.isPresent()) {
            return Sqlite.read(
                    Sqlite.databaseOf(file), database -> new Composers(database).read(id.get(), transcript, sink));
        }
        Path above = requireNonNull(file.getParent());
        String parent = above.endsWith("subagents")
                ? requireNonNull(above.getParent()).getFileName().toString()
                : null;
        return TranscriptParser.read(transcript, parent, from, sink);
    }

    @Override
    public boolean importFrom(ImportFile input, EventSink sink) throws IOException {
        if (input.content().isSqlite()) {
            return Sqlite.read(input.file().path(), database -> {
                Composers composers = new Composers(database);
                List<String> ids = composers.all();
                for (String id : ids) {
                    composers.read(id, input.file(), sink);
                }
                return !ids.isEmpty();
            });
        }
        if (input.opensWith(record -> record.get("bubbles").isPresent())) {
            return input.feed(new BubbleParser(input.id(), "", sink));
        }
        TranscriptParser parser = new TranscriptParser(input.id(), null, input.file(), Json.ABSENT, sink);
        if (input.content().head().isEmpty()
                && input.content().opening().stripLeading().startsWith("user:\n<user_query>")) {
            return input.feedText(parser);
        }
        return input.opensWith(TranscriptParser::isMessage) && input.feed(parser);
    }

    @Override
    public Optional<String> resumeCommand(Path transcript, String nativeId) {
        return Optional.of("cursor-agent --resume " + nativeId)
                .filter(_ -> Sqlite.idOf(transcript).isEmpty());
    }

    @Override
    public List<SettingsEntry> settings(AgentSettings settings) {
        return Stream.concat(
                        Stream.of(
                                settings.startedIn("${workspaceFolder}").server(".cursor/mcp.json"),
                                AgentSettings.rules(
                                        ".cursor/rules/rekal.mdc", AgentSettings.DESCRIPTION + "alwaysApply: false\n")),
                        CursorHooks.entries())
                .toList();
    }

    @Override
    public Optional<HookDialect> hooks() {
        return Optional.of(new CursorHooks());
    }

    @Override
    public Optional<String> approval() {
        return Optional.of("trust this workspace. Its hooks follow its manual, and have not been run");
    }
}
