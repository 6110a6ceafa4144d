package rekal.agents.aider;

import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import rekal.agents.Agent;
import rekal.agents.FolderTable;
import rekal.capture.Environment;
import rekal.capture.json.Json;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Findings;
import rekal.capture.reader.Folders;
import rekal.capture.reader.ImportFile;
import rekal.capture.reader.Position;
import rekal.capture.reader.RecordCounts;
import rekal.capture.reader.WholeRecords;

/** Reads Aider's chat history, which lies in the work tree and holds every run. */
public final class Aider implements Agent {
    static final String SOURCE = "aider";

    /** Aider writes local times. */
    private final ZoneId zone;

    /** The user's, by which the history may have another name. */
    private final Map<String, String> variables;

    public Aider() {
        this(ZoneId.systemDefault(), Map.of());
    }

    private Aider(ZoneId zone, Map<String, String> variables) {
        this.zone = zone;
        this.variables = variables;
    }

    @Override
    public Aider in(Environment environment) {
        return new Aider(environment.zone(), environment.variables());
    }

    @Override
    public String source() {
        return SOURCE;
    }

    @Override
    public List<String> variables() {
        return Stream.concat(Stream.of("TZ"), Agent.super.variables().stream()).toList();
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
        // A history does not name its project, so one outside the work tree could be any project's. So could a committed link.
        FolderTable.paths(SOURCE, new Environment(folder, Map.of("HOME", folder.toString())).with(variables)).stream()
                .filter(file -> Folders.liesIn(file, folder))
                .forEach(file -> findings.add(file, folder.toString()));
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
        return input.feedText(parser);
    }
}
