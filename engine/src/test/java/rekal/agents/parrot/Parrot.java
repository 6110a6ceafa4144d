package rekal.agents.parrot;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import rekal.agents.Agent;
import rekal.agents.events.SessionTracker;
import rekal.agents.settings.AgentSettings;
import rekal.agents.settings.SettingsEntry;
import rekal.capture.Environment;
import rekal.capture.json.Json;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Findings;
import rekal.capture.reader.Folders;
import rekal.capture.reader.JsonLines;
import rekal.capture.reader.Position;
import rekal.capture.reader.RecordCounts;
import rekal.capture.reader.RecordParser;
import rekal.capture.session.Outcome;
import rekal.capture.session.Role;

/** A made-up agent. It logs to {@code ~/.parrot/ID.log}, with a line for each thing that is said or each tool that it uses. */
public final class Parrot implements Agent {
    @Override
    public String source() {
        return "parrot";
    }

    @Override
    public List<String> variables() {
        return List.of();
    }

    @Override
    public List<Path> folders(Environment environment) {
        return List.of(environment.home().resolve(".parrot"));
    }

    @Override
    public void find(Path folder, Collection<Path> workTrees, Findings findings) {
        findings.walk(folder, "", file -> file.toString().endsWith(".log"));
    }

    @Override
    public Position read(Findings.Found transcript, Position from, EventSink sink) throws IOException {
        String id = Folders.stem(transcript.path());
        return JsonLines.read(
                transcript.path(), from, state -> new Parser(new SessionTracker(source(), id, "", state, sink)), sink);
    }

    @Override
    public Optional<String> resumeCommand(Path transcript, String nativeId) {
        return Optional.of("parrot --again " + nativeId);
    }

    @Override
    public List<SettingsEntry> settings(AgentSettings settings) {
        return List.of(settings.server(".parrot/servers.json"), AgentSettings.skill(".parrot"));
    }

    private record Parser(SessionTracker session) implements RecordParser {
        @Override
        public RecordCounts.Kind kindOf(Json record) {
            return RecordCounts.Kind.CONVERSATION;
        }

        @Override
        public void accept(Json record) {
            String id = record.text("id");
            session.at(record.get("at"));
            session.moveTo(record.text("in"));
            session.launch(false);
            switch (record.text("kind")) {
                case "heard" -> session.turn(id, Role.HUMAN, record.text("text"));
                case "said" -> session.turn(id, Role.ASSISTANT, record.text("text"));
                default -> {
                    session.call(id, record.text("kind"), record);
                    session.result(id, Outcome.OK, "");
                }
            }
        }

        @Override
        public Object state() {
            return session.state();
        }
    }
}
