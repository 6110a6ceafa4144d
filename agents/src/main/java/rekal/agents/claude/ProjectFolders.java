package rekal.agents.claude;

import java.nio.file.Path;
import java.text.Normalizer;
import java.util.List;
import java.util.stream.IntStream;
import rekal.capture.reader.Folders;

/** How Claude Code names the folder for a launch directory. Names collide, so they serve only to shortlist. */
final class ProjectFolders {
    /** A longer name is cut here and gains a hash that differs between builds. */
    private static final int MAX_NAME = 200;

    private ProjectFolders() {}

    /** Whether the folder could be that of the directory itself. */
    static boolean isFor(String folderName, String directory) {
        return spellings(directory).contains(cut(folderName));
    }

    /** Whether the folder could be that of the work tree, of a folder in it, or of one above it. */
    static boolean mayConcern(String folderName, Path workTree) {
        if (workTree.equals(Folders.ANYWHERE)) {
            return true;
        }
        if (!folderName.startsWith("-")) {
            // Named by CLAUDE_CODE_PROJECT_DIR_NAME, which says nothing about the place.
            return true;
        }
        String name = cut(folderName);
        return name.equals("-")
                || spellings(workTree.toString()).stream()
                        .anyMatch(own -> (name + "-").startsWith(own + "-") || own.startsWith(name + "-"));
    }

    /** An emoji becomes one hyphen or two, depending on the build. */
    private static List<String> spellings(String directory) {
        String normal = Normalizer.normalize(directory, Normalizer.Form.NFC);
        return List.of(encode(normal.chars()), encode(normal.codePoints()), encode(directory.chars()));
    }

    private static String encode(IntStream characters) {
        StringBuilder name = new StringBuilder();
        characters.forEach(c -> name.append(c < 128 && Character.isLetterOrDigit(c) ? (char) c : '-'));
        return cut(name.toString());
    }

    private static String cut(String name) {
        return name.substring(0, Math.min(name.length(), MAX_NAME));
    }

    /** The name of the project folder that holds a transcript, a subagent's too. */
    static String of(Path transcript) {
        int count = transcript.getNameCount();
        for (int i = count - 2; i >= 2 && transcript.getFileName().toString().startsWith("agent-"); i--) {
            if (transcript.getName(i).toString().equals("subagents")) {
                return transcript.getName(i - 2).toString();
            }
        }
        return count < 2 ? "" : transcript.getName(count - 2).toString();
    }
}
