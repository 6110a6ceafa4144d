package rekal.agents.writer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.capture.json.Json;
import rekal.capture.json.Projection;
import rekal.capture.reader.JsonLines;
import rekal.capture.reader.RecordParser;
import rekal.capture.reader.WholeRecords;

/**
 * What tells an agent where one of its conversations went, and where a prompt would go now.
 *
 * @param environment the variables that its program would get
 * @param transcripts those of its subagents, and then the session's own
 * @param projectFolders the folders from which the agent may have taken a project's settings
 * @param isUsersOwn whether a file in them is the user's, and did not come with the repository
 * @param model the one that the user wants as the writer
 */
public record HeldSession(
        Environment environment,
        List<Path> transcripts,
        List<Path> projectFolders,
        Predicate<Path> isUsersOwn,
        Optional<String> model) {
    /** The refusal to send a conversation. The reason is a clause. */
    public static RekalException unconfirmed(String reason) {
        return new RekalException("its provider cannot be confirmed, because " + reason);
    }

    /** Those files of some names that the project's folders have. */
    public List<Path> projectFiles(String... names) {
        return projectFolders.stream()
                .flatMap(folder -> Stream.of(names).map(folder::resolve))
                .filter(Files::isRegularFile)
                .toList();
    }

    /** Passes on some fields of each record, of transcripts that are JSON Lines or one JSON value. */
    public void read(Projection wanted, Consumer<Json> records) throws IOException {
        for (Path file : transcripts) {
            if (file.toString().endsWith(".json")) {
                records.accept(WholeRecords.jsonOrAbsent(file));
            } else {
                JsonLines.readStart(file, Long.MAX_VALUE, RecordParser.passingOn(wanted, records));
            }
        }
    }
}
