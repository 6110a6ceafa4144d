package rekal.agents.aider;

import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Collection;
import java.util.List;
import rekal.agents.Agent;
import rekal.capture.Environment;
import rekal.capture.json.Json;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Findings;
import rekal.capture.reader.ImportFile;
import rekal.capture.reader.Position;
import rekal.capture.reader.RecordCounts;
import rekal.capture.reader.WholeRecords;

/** Reads Aider's chat history, which lies in the work tree and holds every run. */
public final class Aider implements Agent {
    static final String SOURCE = "aider";

    /** Aider writes local times. */
    private final ZoneId zone;

    public Aider() {
        this(ZoneId.systemDefault());
    }

    private Aider(ZoneId zone) {
        this.zone = zone;
    }

    @Override
    public Aider in(Environment environment) {
        return new Aider(environment.zone());
    }

    @Override
    public String source() {
        return SOURCE;
    }

    @Override
    public List<String> variables() {
        return List.of("TZ");
    }

    @Override
    public List<Path> folders(Environment environment) {
        return List.of();
    }

    @Override
    public boolean writesInWorkTree() {
        return true;
    }

    @Override
    public void find(Path folder, Collection<Path> workTrees, Findings findings) {
        findings.add(folder.resolve(".aider.chat.history.md"), folder.toString());
    }

    @Override
    public Position read(Findings.Found transcript, Position from, EventSink sink) throws IOException {
        return WholeRecords.ofText(
                transcript.path(),
                from,
                state -> new HistoryParser(transcript, zone, from.byteSize() == 0, state, sink));
    }

    @Override
    public boolean importFrom(ImportFile input, EventSink sink) throws IOException {
        HistoryParser parser = new HistoryParser(input.file(), zone, true, Json.ABSENT, sink);
        if (input.content().isJson()
                || parser.kindOf(new Json(input.content().opening())) == RecordCounts.Kind.UNKNOWN) {
            return false;
        }
        parser.accept(new Json(input.content().text()));
        return true;
    }
}
