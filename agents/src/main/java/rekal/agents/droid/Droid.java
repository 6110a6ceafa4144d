package rekal.agents.droid;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apiguardian.api.API;
import rekal.agents.Agent;
import rekal.capture.Environment;
import rekal.capture.json.Json;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Findings;
import rekal.capture.reader.Folders;
import rekal.capture.reader.JsonLines;
import rekal.capture.reader.Position;
import rekal.capture.reader.Upload;
import rekal.capture.reader.WholeRecords;

/** Finds and reads Droid's sessions. The first line of each names its folder, and a file beside it counts its tokens. */
@API(status = INTERNAL)
public final class Droid implements Agent {
    static final String SOURCE = "droid";

    @Override
    public String source() {
        return SOURCE;
    }

    @Override
    public List<String> variables() {
        return List.of();
    }

    @Override
    public List<Path> folders(Environment environment) {
        return List.of(environment.home().resolve(".factory/sessions"));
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
        Function<Json, DroidParser> parsers = state -> new DroidParser(Folders.stem(file), state, sink);
        Position end = JsonLines.read(file, from, parsers::apply, sink);
        parsers.apply(end.cursor().get("state")).total(settingsOf(file));
        return end;
    }

    private static Json settingsOf(Path transcript) {
        return WholeRecords.beside(transcript.resolveSibling(Folders.stem(transcript) + ".settings.json"));
    }

    @Override
    public boolean importFrom(Upload upload, EventSink sink) throws IOException {
        if (!upload.opensWith(record -> record.text("type").equals("session_start"))
                || !upload.opensWith(DroidParser::isMessage)) {
            return false;
        }
        DroidParser parser = new DroidParser(upload.id(), Json.ABSENT, sink);
        upload.feed(parser);
        parser.total(settingsOf(upload.file().path()));
        return true;
    }

    @Override
    public Optional<String> resumeCommand(Path transcript, String nativeId) {
        return Optional.of("droid --resume " + nativeId);
    }
}
