package rekal.agents;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import rekal.agents.imports.ImportFormats;
import rekal.capture.Environment;
import rekal.capture.Limit;
import rekal.capture.json.JsonText;
import rekal.capture.reader.AgentReader;
import rekal.capture.reader.Findings;
import rekal.capture.reader.ImportBytes;
import rekal.capture.reader.ImportFile;
import rekal.capture.reader.Position;
import rekal.capture.session.Event;
import rekal.testkit.transcripts.Fixtures;

/** Gives each test an empty home and project folder, and runs all readers over what the test writes there. */
public abstract class ReaderTestCase {
    protected Fixtures fixtures;

    /** The user's variables, other than {@code HOME} and {@code TZ}. */
    protected final Map<String, String> variables = new HashMap<>();

    private final Map<Path, Position> positions = new HashMap<>();
    private final List<Event> emitted = new ArrayList<>();

    @BeforeEach
    void makeFolders(@TempDir Path directory) throws IOException {
        Path root = directory.toRealPath();
        fixtures =
                new Fixtures(Files.createDirectory(root.resolve("home")), Files.createDirectory(root.resolve("repo")));
    }

    /** Finds the transcripts, and reads each from where the last reading stopped. */
    protected Events read() {
        List<Event> events = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        for (Agent agent : Agents.ALL) {
            Findings findings = find(agent);
            problems.addAll(findings.problems());
            for (Findings.Found transcript : findings.files()) {
                read(agent.in(environment()), transcript, events, problems);
            }
        }
        return added(events, problems);
    }

    /** Forgets all earlier readings, and reads every transcript from its start. */
    protected Events readAnew() {
        positions.clear();
        emitted.clear();
        return read();
    }

    protected Findings find(Agent agent) {
        Findings findings = new Findings();
        folders(agent).forEach(folder -> agent.in(environment()).find(folder, List.of(fixtures.folder), findings));
        return findings;
    }

    protected List<Path> folders(Agent agent) {
        return agent.writesInWorkTree() ? List.of(fixtures.folder) : agent.folders(environment());
    }

    private Environment environment() {
        return new Environment(fixtures.folder, Map.of("HOME", fixtures.home.toString(), "TZ", "UTC")).with(variables);
    }

    private void read(AgentReader reader, Findings.Found transcript, List<Event> events, List<String> problems) {
        String name = transcript.path().toString();
        Position from = positions.getOrDefault(transcript.path(), Position.START);
        int start = events.size();
        try {
            Position end = reader.read(transcript, from, event -> {
                if (event instanceof Event.StartOver) {
                    events.subList(start, events.size()).clear();
                }
                events.add(event);
            });
            // A position is stored as text between captures.
            positions.put(
                    transcript.path(),
                    end.withCursor(JsonText.parse(end.cursor().toString())));
            problems.addAll(end.lossesSince(from, name));
            if (end.isUnknown()) {
                problems.add("unknown format in " + name);
            }
        } catch (IOException | Limit.Exceeded cause) {
            problems.add(Findings.cannotRead(name, cause));
        }
    }

    /** Reads a file as {@code rekal import} does. The problems are its warnings. */
    protected Events importFile(Path file) throws IOException {
        return importFile(ImportFile.of(file, fixtures.folder.toString(), UTF_8));
    }

    protected Events importText(String text) throws IOException {
        return importBytes(text.getBytes(UTF_8), UTF_8);
    }

    protected Events importBytes(byte[] content, Charset encoding) throws IOException {
        return importFile(
                ImportFile.of(ImportBytes.of(new ByteArrayInputStream(content)), fixtures.folder.toString(), encoding));
    }

    private Events importFile(ImportFile input) throws IOException {
        List<Event> events = new ArrayList<>();
        ImportFormats.read(input, Agents.ALL, events::add);
        List<String> problems = new ArrayList<>(input.losses().warnings());
        if (input.losses().damaged() > 0) {
            problems.add(input.losses().damaged() + " damaged record(s)");
        }
        return added(events, problems);
    }

    private Events added(List<Event> events, List<String> problems) {
        emitted.addAll(events);
        return new Events(List.copyOf(emitted), events, problems, fixtures.folder);
    }
}
