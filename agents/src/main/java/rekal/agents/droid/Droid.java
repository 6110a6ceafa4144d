package rekal.agents.droid;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Optional;
import rekal.agents.Agent;
import rekal.agents.events.PathTracker;
import rekal.agents.events.RewindCopies;
import rekal.capture.json.Json;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Findings;
import rekal.capture.reader.Folders;
import rekal.capture.reader.ImportFile;
import rekal.capture.reader.JsonLines;
import rekal.capture.reader.Position;
import rekal.capture.reader.TypedWords;
import rekal.capture.reader.WholeRecords;
import rekal.capture.session.Coverage;

/** Finds and reads Droid's sessions. The first line of each names its folder, and a file beside it counts its tokens. */
public final class Droid implements Agent {
    static final String SOURCE = "droid";

    @Override
    public String source() {
        return SOURCE;
    }

    @Override
    public TypedWords typedWords() {
        return DroidParser.WORDS;
    }

    @Override
    public void find(Path folder, Collection<Path> workTrees, Findings findings) {
        findings.walk(folder, "", file -> file.toString().endsWith(".jsonl"));
    }

    @Override
    public boolean isFiledUnder(Findings.Found transcript, Path workTree) {
        return transcript.path().resolveSibling("").endsWith(workTree.toString().replace('/', '-'));
    }

    @Override
    public Position read(Findings.Found transcript, Position from, EventSink sink) throws IOException {
        Path file = transcript.path();
        String id = Folders.stem(file);
        Position end = PathTracker.readLog(
                file, from, Coverage.ALL_UNDONE, (state, path) -> new DroidParser(id, state, path), sink);
        new DroidParser(id, end.cursor().get("state"), sink).total(settingsOf(file));
        if (from.byteSize() == 0) {
            RewindCopies.tell(file, new Sessions(), sink);
        }
        return end;
    }

    /** {@code /rewind} goes on in a new session, which names the old one as its parent. */
    private static final class Sessions implements RewindCopies.Transcripts {
        @Override
        public void read(Path file, EventSink sink) throws IOException {
            JsonLines.readStart(file, Long.MAX_VALUE, new DroidParser(Folders.stem(file), Json.ABSENT, sink));
        }

        @Override
        public Optional<Path> originalOf(Path file) throws IOException {
            DroidParser header = new DroidParser("", Json.ABSENT, _ -> {});
            JsonLines.readStart(file, 1, header);
            return header.rewoundFrom()
                    .filter(id -> id.matches("[\\w-]+"))
                    .map(id -> file.resolveSibling(id + ".jsonl"));
        }
    }

    private static Json settingsOf(Path transcript) {
        return WholeRecords.jsonOrAbsent(transcript.resolveSibling(Folders.stem(transcript) + ".settings.json"));
    }

    @Override
    public boolean importFrom(ImportFile input, EventSink sink) throws IOException {
        if (!input.opensWith(record -> record.text("type").equals("session_start"))
                || !input.opensWith(DroidParser::isMessage)) {
            return false;
        }
        DroidParser parser = new DroidParser(input.id(), Json.ABSENT, sink);
        input.feed(parser);
        parser.total(settingsOf(input.file().path()));
        return true;
    }

    @Override
    public Optional<String> resumeCommand(Path transcript, String nativeId) {
        return Optional.of("droid --resume " + nativeId);
    }
}
