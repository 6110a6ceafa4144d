package rekal.agents.antigravity;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import rekal.agents.Agent;
import rekal.agents.events.PathTracker;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Findings;
import rekal.capture.reader.Folders;
import rekal.capture.reader.ImportFile;
import rekal.capture.reader.Position;
import rekal.capture.session.Coverage;

/** Finds and reads Antigravity's transcripts. They name no folder: it is taken from the history of prompts, or else from their edits. */
public final class Antigravity implements Agent {
    static final String SOURCE = "antigravity";
    private static final String CLI = "antigravity-cli";
    private static final String LOGS = ".system_generated/logs";

    @Override
    public String source() {
        return SOURCE;
    }

    @Override
    public List<Path> filesOf(Path transcript) {
        return Stream.of("transcript_full.jsonl", "transcript.jsonl")
                .map(transcript::resolveSibling)
                .filter(Files::exists)
                .toList();
    }

    @Override
    public void find(Path folder, Collection<Path> workTrees, Findings findings) {
        Map<String, String> workspaces = PromptHistory.of(folder).workspaces();
        for (Path conversation : findings.list(folder)) {
            String launch = workspaces.getOrDefault(conversation.getFileName().toString(), "");
            if (Files.isDirectory(conversation) && Folders.mayConcern(launch, workTrees)) {
                // The other transcript has the same steps, with their long texts cut.
                Path full = conversation.resolve(LOGS).resolve("transcript_full.jsonl");
                findings.add(full.toFile().length() > 0 ? full : full.resolveSibling("transcript.jsonl"), launch);
            }
        }
    }

    @Override
    public Position read(Findings.Found transcript, Position from, EventSink sink) throws IOException {
        Path conversation = conversationOf(transcript.path());
        PromptHistory history = PromptHistory.of(conversation.resolve("..").normalize());
        return PathTracker.readLog(
                transcript.path(),
                from,
                Coverage.RECENT,
                (state, path) -> new StepParser(
                        Folders.stem(conversation), transcript.folder(), history::workspaceOf, state, path),
                sink);
    }

    private static Path conversationOf(Path transcript) {
        return transcript.resolve("../../..").normalize();
    }

    @Override
    public boolean importFrom(ImportFile input, EventSink sink) throws IOException {
        if (!input.opensWith(StepParser::isMessage)) {
            return false;
        }
        Path file = input.file().path().toAbsolutePath();
        String id = file.resolve("..").normalize().endsWith(LOGS) ? Folders.stem(conversationOf(file)) : input.id();
        return PathTracker.feed(input, (state, path) -> new StepParser(id, "", (_, _) -> "", state, path), sink);
    }

    @Override
    public Optional<String> resumeCommand(Path transcript, String nativeId) {
        return Optional.of("agy --conversation " + nativeId)
                .filter(_ ->
                        conversationOf(transcript).resolve("../..").normalize().endsWith(CLI));
    }
}
