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
import rekal.capture.reader.Upload;

/** Tells a file's format by its content, and reads it. */
@API(status = INTERNAL)
public final class ImportFormats {

    private ImportFormats() {}

    /** Returns the name of the format. */
    public static String read(Upload upload, List<Agent> agents, EventSink sink) throws IOException {
        if (upload.isDuckDb()) {
            GoToolLedger.read(upload, sink);
            return "rekal-cli";
        }
        // Its turns would pass for one session's messages.
        if (upload.opensWith(record -> record.text("schema").startsWith("rekal."))) {
            throw new IOException(
                    "it is one of rekal's own files, and not as 'rekal export' writes it. Import the export unchanged");
        }
        if (upload.isNamedByOpening() && upload.namesakes().isTaken(upload.id())) {
            upload.rename(upload.namesakes().idFor(upload.id(), (tried, trial) -> {
                upload.rename(tried);
                readTranscript(upload, agents, trial);
            }));
        }
        Optional<String> source = readTranscript(upload, agents, sink);
        if (source.isPresent()) {
            return source.get();
        }
        if (MessageList.read(upload, sink)) {
            return "messages";
        }
        if ((upload.isHeld() || (!upload.isJson() && upload.exceeded().isEmpty())) && ChatLog.read(upload, sink)) {
            return "text";
        }
        if (upload.exceeded().isPresent()) {
            throw new Limit.Exceeded(upload.exceeded().get());
        }
        throw new IOException(cause(upload));
    }

    /** Returns the name of the agent whose it is. */
    private static Optional<String> readTranscript(Upload upload, List<Agent> agents, EventSink sink)
            throws IOException {
        for (Agent agent : agents) {
            if (agent.importFrom(upload, sink)) {
                return Optional.of(agent.source());
            }
        }
        return Optional.empty();
    }

    private static String cause(Upload upload) {
        String text = upload.opening().strip();
        if (upload.isSqlite()) {
            return "it is a SQLite database with no conversation of OpenCode, Cursor or Kiro";
        }
        if (text.isEmpty()) {
            return "it is empty";
        }
        if (upload.isJson() || JsonText.parse(text).isPresent()) {
            return "its JSON has no messages with a role (user or assistant) and content";
        }
        return text.matches("(?s)(?:\\{\\s*[\"'“]|\\[\\s*\\{).*")
                ? "its JSON is malformed or cut short"
                : "no line starts a turn, as 'User:' or '## Assistant' would";
    }
}
