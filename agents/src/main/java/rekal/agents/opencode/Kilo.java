package rekal.agents.opencode;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apiguardian.api.API;
import rekal.agents.Agent;
import rekal.capture.Environment;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Findings;
import rekal.capture.reader.Folders;
import rekal.capture.reader.ImportFile;
import rekal.capture.reader.Position;
import rekal.capture.reader.TypedWords;

/** Finds and reads Kilo's sessions. Kilo is a fork of OpenCode, and stores them in the same way. */
@API(status = INTERNAL)
public final class Kilo implements Agent {
    private static final OpenCode STORAGE = new OpenCode("kilo");

    @Override
    public String source() {
        return STORAGE.source();
    }

    @Override
    public TypedWords typedWords() {
        return STORAGE.typedWords();
    }

    @Override
    public List<String> variables() {
        return STORAGE.variables();
    }

    @Override
    public List<Path> folders(Environment environment) {
        return STORAGE.folders(environment);
    }

    @Override
    public List<Path> filesOf(Path transcript) {
        return STORAGE.filesOf(transcript);
    }

    @Override
    public void find(Path folder, Collection<Path> workTrees, Findings findings) {
        STORAGE.find(folder, workTrees, findings);
    }

    @Override
    public Position read(Findings.Found transcript, Position from, EventSink sink) throws IOException {
        return STORAGE.read(transcript, from, sink);
    }

    /** Only its name tells Kilo's database from OpenCode's. */
    @Override
    public boolean importFrom(ImportFile input, EventSink sink) throws IOException {
        return input.isSqlite()
                && Folders.stem(input.file().path()).matches("kilo(?:-.*)?")
                && STORAGE.importFrom(input, sink);
    }

    @Override
    public Optional<String> resumeCommand(Path transcript, String nativeId) {
        return Optional.of("kilo --session " + nativeId);
    }
}
