package rekal.agents.pi;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import rekal.agents.Agent;
import rekal.agents.FolderTable;
import rekal.agents.events.PathTracker;
import rekal.capture.Environment;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Findings;
import rekal.capture.reader.Folders;
import rekal.capture.reader.ImportFile;
import rekal.capture.reader.Position;
import rekal.capture.session.Coverage;

/** Finds and reads Pi's sessions. The first line of each names its folder. */
public final class Pi implements Agent {
    static final String SOURCE = "pi";

    private static final int DEPTH = 8;

    @Override
    public String source() {
        return SOURCE;
    }

    /** A relative setting names a folder of the project, which whoever commits there could make a link to anywhere. */
    @Override
    public List<Path> folders(Environment environment) {
        Path own = FolderTable.paths("pi-home", environment).getFirst();
        Path project = environment.folder();
        return Agent.super.folders(environment).stream()
                .filter(folder -> folder.startsWith(own)
                        || !folder.startsWith(project)
                        || Folders.liesIn(folder, project))
                .toList();
    }

    @Override
    public void find(Path folder, Collection<Path> workTrees, Findings findings) {
        boolean inProject = workTrees.stream()
                .anyMatch(workTree -> !workTree.equals(Folders.ANYWHERE) && folder.startsWith(workTree));
        for (Path entry : findings.list(folder)) {
            // A setting can name any folder, even the home, so only Pi's own folders in it are entered.
            if (isLog(entry)
                    || folder.endsWith("sessions")
                    || entry.getFileName().toString().matches("--.*--")) {
                collect(entry, inProject, DEPTH, findings);
            }
        }
    }

    private static void collect(Path entry, boolean inProject, int depth, Findings findings) {
        if (inProject && Files.isSymbolicLink(entry)) {
            return;
        }
        if (isLog(entry)) {
            findings.add(entry, "");
        } else if (depth > 0 && Files.isDirectory(entry)) {
            findings.list(entry).forEach(below -> collect(below, inProject, depth - 1, findings));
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
