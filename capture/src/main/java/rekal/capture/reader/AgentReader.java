package rekal.capture.reader;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import rekal.capture.Environment;

/** Knows where one agent keeps its transcripts and what they mean. Implementations are stateless. */
public interface AgentReader {
    /** The agent's name in the ledger. */
    String source();

    /** The environment variables, other than {@code HOME}, that {@link #folders} and {@link #in} read. */
    default List<String> variables() {
        return List.of();
    }

    /** The folders that may hold this agent's transcripts. */
    List<Path> folders(Environment environment);

    /** The reader for one user's transcripts, where their meaning depends on a variable such as {@code TZ}. */
    default AgentReader in(Environment environment) {
        return this;
    }

    /** Whether the agent also writes transcripts into the work tree itself. */
    default boolean writesInWorkTree() {
        return false;
    }

    /** Whether its transcripts name the branch. If not, the capture fills in the branch that is checked out. */
    default boolean recordsBranch() {
        return false;
    }

    /** The files that hold a transcript's text, tool output included. */
    default List<Path> filesOf(Path transcript) {
        return List.of(Sqlite.idOf(transcript).isPresent() ? Sqlite.databaseOf(transcript) : transcript);
    }

    /** Lists the transcripts in one of the {@link #folders} that may have to do with the given work trees. */
    void find(Path folder, Collection<Path> workTrees, Findings findings);

    /** Whether a transcript's place alone says that it was launched in this work tree. */
    default boolean isFiledUnder(Findings.Found transcript, Path workTree) {
        return transcript.folder().equals(workTree.toString());
    }

    /**
     * Streams the events after a position, or from the start when the position no longer fits the file.
     *
     * @return the position to go on from; of no use if the sink stopped the reading
     */
    Position read(Findings.Found transcript, Position from, EventSink sink) throws IOException;

    /** The folders, from a work tree's root, in which the agent makes worktrees of its own. It may remove them before any capture has seen them. */
    default List<Path> ownWorkTreeFolders() {
        return List.of();
    }

    /** Whether a stored turn, of a session that no person ran, shows it to be a helper that was given its parent's tool output. */
    default boolean replaysToolOutput(String turn) {
        return false;
    }
}
