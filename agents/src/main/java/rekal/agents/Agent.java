package rekal.agents;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rekal.agents.hooks.HookDialect;
import rekal.agents.settings.AgentSettings;
import rekal.agents.settings.SettingsEntry;
import rekal.agents.writer.AgentWriter;
import rekal.agents.writer.HeldSession;
import rekal.capture.Environment;
import rekal.capture.reader.AgentReader;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.ImportFile;
import rekal.capture.reader.TypedWords;
import rekal.capture.session.Role;

/**
 * All that rekal knows of one coding agent: its transcripts, its settings and its own commands.
 *
 * <p>An implementation is public, has a public constructor without parameters, and holds no state. It is registered by a line in
 * {@code META-INF/services/rekal.agents.Agent}.
 */
public interface Agent extends AgentReader {
    /** Those of its rows in the {@link FolderTable}. */
    @Override
    default List<Path> folders(Environment environment) {
        return FolderTable.paths(source(), environment);
    }

    @Override
    default List<String> variables() {
        return FolderTable.variables(source());
    }

    /** Streams the events of a file from anywhere. Returns false if it is not this agent's. */
    default boolean importFrom(ImportFile input, EventSink sink) throws IOException {
        return false;
    }

    /** The tags that it puts around a person's words. */
    default TypedWords typedWords() {
        return TypedWords.without();
    }

    /** What the person typed of a message in their name, which another agent copied from its transcript. */
    default String typedInCopy(String message) {
        return typedWords().of(message);
    }

    /** A stored turn's text, without what today's reader would leave out of it. */
    default String reread(Role role, String text) {
        return role == Role.HUMAN ? typedWords().of(text) : text;
    }

    /** The agent's own command to go on with the session in a transcript, if it has one. */
    default Optional<String> resumeCommand(Path transcript, String nativeId) {
        return Optional.empty();
    }

    /**
     * The agent as the writer of a session's notes. Empty if it cannot be run without tools.
     *
     * @throws rekal.capture.RekalException if the prompt may not go where the conversation went
     */
    default Optional<AgentWriter> writer(HeldSession session) throws IOException {
        return Optional.empty();
    }

    /** What its files need so that it can ask rekal. Empty for an agent that has neither MCP nor skills. */
    default List<SettingsEntry> settings(AgentSettings settings) {
        return List.of();
    }

    /** As {@link #settings}, in the user's own files, which hold for all repositories. Empty if rekal knows of no such files. */
    default List<SettingsEntry> globalSettings(Environment environment) {
        return List.of();
    }

    /** What an earlier release put into its files, and is only ever taken out. */
    default List<SettingsEntry> retiredSettings() {
        return List.of();
    }

    /** By the file of one of its {@link #settings}, an entry outside the work tree that serves where git tracks that file. */
    default Map<String, SettingsEntry> privateAlternatives(
            AgentSettings settings, Environment environment, Path workTree) {
        return Map.of();
    }

    /** How its hooks speak, if it has any. */
    default Optional<HookDialect> hooks() {
        return Optional.empty();
    }

    /** What the user must still do in the agent before its {@link #settings} take effect. */
    default Optional<String> approval() {
        return Optional.empty();
    }

    /** As {@link #approval}, for its {@link #globalSettings}. */
    default Optional<String> globalApproval() {
        return Optional.empty();
    }
}
