package rekal.agents.imports;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apiguardian.api.API;
import rekal.agents.Agent;
import rekal.capture.Limit;
import rekal.capture.json.JsonText;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.ImportFile;

/** Tells a file's format by its content, and reads it. */
@API(status = INTERNAL)
public final class ImportFormats {

    private ImportFormats() {}

    /** Returns the name of the format. */
    public static String read(ImportFile input, List<Agent> agents, EventSink sink) throws IOException {
        if (input.isDuckDb()) {
            GoToolLedger.read(input, sink);
            return "rekal-cli";
        }
        // Its turns would pass for one session's messages.
        if (input.opensWith(record -> record.text("schema").startsWith("rekal."))) {
            throw new IOException(
                    "it is one of rekal's own files, and not as 'rekal export' writes it. Import the export unchanged");
        }
        if (input.isNamedByOpening() && input.namesakes().isTaken(input.id())) {
            input.rename(input.namesakes().idFor(input.id(), (tried, trial) -> {
                input.rename(tried);
                readTranscript(input, agents, trial);
            }));
        }
        Optional<String> source = readTranscript(input, agents, sink);
        if (source.isPresent()) {
            return source.get();
        }
        if (MessageList.read(input, sink)) {
            return "messages";
        }
        if ((input.isHeld() || (!input.isJson() && input.exceeded().isEmpty())) && ChatLog.read(input, sink)) {
            return "text";
        }
        if (input.exceeded().isPresent()) {
            throw new Limit.Exceeded(input.exceeded().get());
        }
        throw new IOException(cause(input));
    }

    /** Returns the name of the agent whose it is. */
    private static Optional<String> readTranscript(ImportFile input, List<Agent> agents, EventSink sink)
            throws IOException {
        for (Agent agent : agents) {
            if (agent.importFrom(input, sink)) {
                return Optional.of(agent.source());
            }
        }
        return Optional.empty();
    }

    private static String cause(ImportFile input) {
        String text = input.opening().strip();
        if (input.isSqlite()) {
            return "it is a SQLite database with no conversation of OpenCode, Cursor or Kiro";
        }
        if (text.isEmpty()) {
            return "it is empty";
        }
        if (input.isJson() || JsonText.parse(text).isPresent()) {
            return "its JSON has no messages with a role (user or assistant) and content";
        }
        return text.matches("(?s)(?:\\{\\s*[\"'“]|\\[\\s*\\{).*")
                ? "its JSON is malformed or cut short"
                : "no line starts a turn, as 'User:' or '## Assistant' would";
    }
}
