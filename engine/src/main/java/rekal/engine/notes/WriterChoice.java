package rekal.engine.notes;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.agents.Agent;
import rekal.agents.Agents;
import rekal.agents.writer.AgentWriter;
import rekal.agents.writer.HeldSession;
import rekal.agents.writer.WriterRun;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.ingest.Survey;
import rekal.capture.ledger.FileState;
import rekal.capture.ledger.StoredSession;
import rekal.capture.reader.Folders;
import rekal.capture.redact.Redactor;
import rekal.engine.core.ReadView;
import rekal.index.lucene.RecallIndex;

/**
 * Decides where a conversation may be sent: to the user's command, or else to the agent that held it. It serves one request on one
 * thread, and reads the settings and lists the transcripts only once.
 */
public final class WriterChoice {
    private static final String MODEL = "rekal.writerModel";

    private final ReadView view;
    private final Repository repository;
    private final Map<String, Optional<String>> models = new HashMap<>();
    private @Nullable Writer command;
    private @Nullable Survey survey;

    public WriterChoice(ReadView view) {
        this.view = view;
        repository = view.repository();
    }

    /** Throws a {@link RekalException} that says why, if it may go nowhere. It sends nothing, and runs no agent. */
    public Writer of(StoredSession session) {
        if (view.index((snapshot, _) -> new RecallIndex(snapshot).isSynced(session.number()))) {
            throw new RekalException("it is a teammate's conversation, which only they can have noted.");
        }
        if (repository.settings().hasWriter()) {
            if (command == null) {
                command = WriterCommand.of(repository);
            }
            return command;
        }
        Optional<String> model = models.computeIfAbsent(session.source(), this::modelFor);
        AgentWriter agent;
        try {
            agent = agentOf(session, model);
        } catch (IOException | RekalException refusal) {
            throw new RekalException(
                    Redactor.of(repository).redact(RekalException.reason(refusal))
                            + ". To name a writer: git config rekal.writer COMMAND",
                    refusal);
        }
        return WriterCommand.of(repository, session.source(), agent);
    }

    private Optional<String> modelFor(String source) {
        return OwnSetting.of(repository, MODEL + "." + source)
                .or(() -> OwnSetting.of(repository, MODEL))
                .map(OwnSetting::value);
    }

    private AgentWriter agentOf(StoredSession session, Optional<String> model) throws IOException {
        Agent agent = Agents.named(session.source())
                .orElseThrow(() -> new RekalException("no agent here held this conversation"));
        AgentWriter writer = agent.writer(held(session, agent, model))
                .orElseThrow(() -> new RekalException("this agent cannot be a writer"));
        if (WriterRun.find(writer.program(), repository.environment().variables())
                .isEmpty()) {
            throw new RekalException("'" + writer.program() + "' is not on the PATH");
        }
        return writer;
    }

    private HeldSession held(StoredSession session, Agent agent, Optional<String> model) throws IOException {
        if (survey == null) {
            survey = Survey.of(repository, Agents.ALL);
        }
        Set<String> captured = Set.copyOf(
                view.ledger(ledger -> FileState.pathsOf(ledger, session.source() + "/" + session.nativeId())));
        List<Survey.Origin> origins =
                survey.originsOf(session.nativeId(), captured).toList();
        if (origins.isEmpty()) {
            throw HeldSession.unconfirmed("its transcript is not among the agent's files");
        }
        SequencedSet<Path> transcripts = survey.pathsOf(captured).collect(Collectors.toCollection(LinkedHashSet::new));
        origins.forEach(origin -> transcripts.addLast(origin.transcript()));
        requireSameSettings(agent, transcripts.getLast());
        Environment environment = repository.environment();
        // A session's own folder may be gone, as a worktree is. The repository's then tells what settings it had.
        List<Path> starts = Stream.concat(
                        origins.stream()
                                .map(Survey.Origin::folder)
                                .filter(folder -> folder.startsWith("/"))
                                .map(Path::of),
                        Stream.of(repository.root()))
                .toList();
        Path home = realPath(environment.home());
        return new HeldSession(
                environment,
                List.copyOf(transcripts),
                Folders.andAbove(starts)
                        .filter(folder -> !realPath(folder).equals(home))
                        .toList(),
                file -> !OwnSetting.cameWithAClone(repository, file),
                model);
    }

    /** An agent's folder also holds its login and its settings, and a user may have several. */
    private void requireSameSettings(Agent agent, Path transcript) {
        if (agent.folders(repository.environment()).stream()
                .map(WriterChoice::realPath)
                .noneMatch(transcript::startsWith)) {
            throw HeldSession.unconfirmed("it was held with another value of " + String.join(" or ", agent.variables())
                    + " than rekal has now");
        }
    }

    private static Path realPath(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException _) {
            return path;
        }
    }
}
