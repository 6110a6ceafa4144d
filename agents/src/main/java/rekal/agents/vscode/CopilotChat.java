package rekal.agents.vscode;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import rekal.agents.Agent;
import rekal.agents.hooks.HookDialect;
import rekal.capture.json.Json;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Findings;
import rekal.capture.reader.Folders;
import rekal.capture.reader.ImportFile;
import rekal.capture.reader.JsonLines;
import rekal.capture.reader.Position;
import rekal.capture.reader.WholeRecords;
import rekal.capture.session.Coverage;

/** Finds and reads the chats that VS Code keeps for each workspace. */
public final class CopilotChat implements Agent {
    static final String SOURCE = "copilot-chat";
    private static final String CHATS = "chatSessions";
    private static final String WITHOUT_WORKSPACE = "emptyWindowChatSessions";
    static final String EVENT_LOGS = "GitHub.copilot-chat/transcripts";

    @Override
    public String source() {
        return SOURCE;
    }

    @Override
    public void find(Path folder, Collection<Path> workTrees, Findings findings) {
        if (folder.endsWith(WITHOUT_WORKSPACE)) {
            findIn(List.of(folder), "", findings);
            return;
        }
        for (Path workspace : findings.list(folder)) {
            if (Files.isDirectory(workspace.resolve(CHATS)) || Files.isDirectory(workspace.resolve(EVENT_LOGS))) {
                String launch = Folders.ofWorkspace(workspace);
                if (Folders.mayConcern(launch, workTrees)) {
                    findIn(List.of(workspace.resolve(CHATS), workspace.resolve(EVENT_LOGS)), launch, findings);
                }
            }
        }
    }

    /** Of a conversation's files, the one that tells most: the editor's log, its older copy, or the extension's events. */
    private static void findIn(List<Path> places, String launch, Findings findings) {
        Set<String> found = new HashSet<>();
        for (Path place : places) {
            // Backwards, a ".jsonl" comes before the ".json" of the same name.
            for (Path file : findings.list(place).reversed()) {
                if (file.toString().matches("(?s).*\\.jsonl?") && found.add(Folders.stem(file))) {
                    findings.add(file, launch);
                }
            }
        }
    }

    @Override
    public Position read(Findings.Found transcript, Position from, EventSink sink) throws IOException {
        Path file = transcript.path();
        String id = Folders.stem(file);
        if (requireNonNull(file.getParent()).endsWith(EVENT_LOGS)) {
            return JsonLines.read(file, from, state -> new EventLogParser(id, transcript.folder(), state, sink), sink);
        }
        ChatParser chat = new ChatParser(id, transcript.folder(), from.cursor().get("state"), sink);
        if (file.toString().endsWith(".json")) {
            return WholeRecords.ofJson(file, from, _ -> chat);
        }
        // An operation can change any part of the chat, so the log is always read from its start.
        OperationLog log = new OperationLog();
        Position end = JsonLines.read(file, Position.START, _ -> log, sink);
        boolean whole =
                end.damaged() + end.oversized() <= from.damaged() + from.oversized() && !JsonLines.endsInHalfALine(end);
        chat.read(log.chat(), whole ? Coverage.ALL_PROMPTS : Coverage.SOME);
        return end.withField("state", chat.state()).withDriftOf(chat, log.chat());
    }

    @Override
    public Optional<HookDialect> hooks() {
        return Optional.of(new ChatHooks());
    }

    @Override
    public boolean importFrom(ImportFile input, EventSink sink) throws IOException {
        if (input.opensWith(record -> record.text("type").equals("session.start")
                && record.get("data").get("vscodeVersion").isText())) {
            return input.feed(new EventLogParser(input.id(), "", Json.ABSENT, sink));
        }
        if (input.opensWith(OperationLog::isStart)) {
            OperationLog log = new OperationLog();
            input.feed(log);
            new ChatParser("", "", Json.ABSENT, sink).accept(log.chat());
            return true;
        }
        return input.opensWith(ChatParser::hasRequests) && input.feed(new ChatParser("", "", Json.ABSENT, sink));
    }
}
