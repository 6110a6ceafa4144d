package rekal.agents.pi;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Optional;
import rekal.agents.Agent;
import rekal.agents.events.PathTracker;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Findings;
import rekal.capture.reader.Folders;
import rekal.capture.reader.ImportFile;
import rekal.capture.reader.Position;
import rekal.capture.session.Coverage;

/** Finds and reads Pi's sessions. The first line of each names its folder. */
public final class Pi implements Agent {
    static final String SOURCE = "pi";

    @Override
    public String source() {
        return SOURCE;
    }

    @Override
    public void find(Path folder, Collection<Path> workTrees, Findings findings) {
        if (folder.endsWith("sessions")) {
            findings.walk(folder, "", Pi::isLog);
            return;
        }
        // A setting can name any folder, even the home, so only Pi's own folders in it are entered.
        for (Path entry : findings.list(folder)) {
            if (isLog(entry)) {
                findings.add(entry, "");
            } else if (entry.getFileName().toString().matches("--.*--")) {
                findings.walk(entry, "", Pi::isLog);
            }
        }
    }

    private static boolean isLog(Path file) {
        return file.toString().endsWith(".jsonl");
    }

    @Override
    public boolean isFiledUnder(Findings.Found transcript, Path workTree) {
        String name = "-" + workTree.toString().replaceAll("[/\\\\:]", "-") + "--";
        return transcript.path().resolveSibling("").endsWith(name);
    }

    @Override
    public Position read(Findings.Found transcript, Position from, EventSink sink) throws IOException {
        // The name is a time and the id, so a session keeps its id if its first line is damaged.
        String id = Folders.stem(transcript.path()).replaceFirst("^[^_]*_", "");
        return PathTracker.readLog(
                transcript.path(), from, Coverage.SOME, (state, path) -> new PiParser(id, state, path), sink);
    }

    @Override
    public boolean importFrom(ImportFile input, EventSink sink) throws IOException {
        return input.opensWith(record -> record.text("type").equals("session")
                        && record.get("cwd").isText())
                && input.opensWith(PiParser::isMessage)
                && PathTracker.feed(input, (state, path) -> new PiParser(input.id(), state, path), sink);
    }

    @Override
    public Optional<String> resumeCommand(Path transcript, String nativeId) {
        return Optional.of("pi --session " + nativeId);
    }
}
