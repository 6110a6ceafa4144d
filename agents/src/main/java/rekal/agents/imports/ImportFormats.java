package rekal.agents.imports;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import rekal.agents.Agent;
import rekal.capture.Limit;
import rekal.capture.json.JsonText;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.ImportContent;
import rekal.capture.reader.ImportFile;

/** Tells a file's format by its content, and reads it. */
public final class ImportFormats {

    private ImportFormats() {}

    /** Returns the name of the format. */
    public static String read(ImportFile input, List<Agent> agents, EventSink sink) throws IOException {
        ImportContent content = input.content();
        if (content.isDuckDb()) {
            GoToolLedger.read(input, sink);
            return "rekal-cli";
        }
        // The turns of a changed export would otherwise be read as the messages of a single session.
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
            new UnreadMessages().warn(input);
            return source.get();
        }
        if (MessageList.read(input, sink)) {
            return "messages";
        }
        if ((content.isHeld() || (!content.isJson() && content.exceeded().isEmpty())) && ChatLog.read(input, sink)) {
            return "text";
        }
        if (content.exceeded().isPresent()) {
            throw new Limit.Exceeded(content.exceeded().get());
        }
        throw new IOException(cause(content));
    }

    /** Returns the name of the agent that recognised and read the file. */
    private static Optional<String> readTranscript(ImportFile input, List<Agent> agents, EventSink sink)
            throws IOException {
        for (Agent agent : agents) {
            if (agent.importFrom(input, sink)) {
                return Optional.of(agent.source());
            }
        }
        return Optional.empty();
    }

    private static String cause(ImportContent content) {
        String text = content.opening().strip();
        if (content.isSqlite()) {
            return "it is a SQLite database with no conversation of OpenCode, Cursor or Kiro";
        }
        if (text.isEmpty()) {
            return "it is empty";
        }
        if (content.isJson() || JsonText.parse(text).isPresent()) {
            return "its JSON has no messages with a role (user or assistant) and content";
        }
        return text.matches("(?s)(?:\\{\\s*[\"'“]|\\[\\s*\\{).*")
                ? "its JSON is malformed or cut short"
                : "no line starts a turn, as 'User:' or '## Assistant' would";
    }
}
