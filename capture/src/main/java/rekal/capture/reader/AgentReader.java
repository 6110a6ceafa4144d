package rekal.capture.reader;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import rekal.capture.Environment;

/** Knows where one agent keeps its transcripts and what they mean. Implementations are stateless. */
public interface AgentReader {
    /** The agent's name in the ledger. */
    String source();

    /** The variables that {@link #folders} reads, beside {@code HOME}. */
    List<String> variables();

    /** The folders that may hold this agent's transcripts. */
    List<Path> folders(Environment environment);

    /** Whether each work tree is such a folder too. */
    default boolean writesInWorkTree() {
        return false;
    }

    /** Whether its transcripts name the branch. If not, a capture does. */
    default boolean recordsBranch() {
        return false;
    }

    /** The files that hold a transcript's text, tool output included. */
    default List<Path> filesOf(Path transcript) {
        return List.of(Sqlite.idOf(transcript).isPresent() ? Sqlite.databaseOf(transcript) : transcript);
    }

    /** Lists the transcripts in one such folder that may have to do with the given work trees. */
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

    /** Streams the events of a file from anywhere. Returns false if it is not this agent's. */
    boolean importFrom(Upload upload, EventSink sink) throws IOException;

    /** The agent's own command to go on with the session in a transcript, if it has one. */
    Optional<String> resumeCommand(Path transcript, String nativeId);
}
