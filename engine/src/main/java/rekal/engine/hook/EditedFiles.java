package rekal.engine.hook;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import rekal.capture.git.ChangedFile;
import rekal.capture.git.History;
import rekal.capture.git.Repository;
import rekal.capture.session.ToolUse;
import rekal.capture.session.Written;
import rekal.capture.store.SafeFiles;
import rekal.search.check.ChangeAnalysis;

/**
 * Works out what an agent's edits do to their files.
 *
 * @param made whether the files have the edits already
 */
record EditedFiles(Repository repository, boolean made) {
    /** The edits have absolute paths in the work tree. */
    ChangeAnalysis changeOf(List<ToolUse> edits) {
        List<ChangedFile> files = new ArrayList<>();
        boolean applies = true;
        for (ToolUse edit : edits) {
            Path file = Path.of(requireNonNull(edit.path()));
            String path = repository.root().relativize(file).toString();
            String saved = unix(textOf(file));
            String replaced = unix(edit.written().replaced());
            String text = unix(edit.written().text());
            if (edit.written().extent() == Written.Extent.PART) {
                files.add(ofPart(path, saved, replaced, text));
                applies &= made || hasTheLines(saved, replaced);
            } else if (text.length() <= History.MAX_FILE_BYTES) {
                files.add(ChangedFile.between(path, replaced.isEmpty() ? earlierText(path, saved) : replaced, text));
            }
        }
        return new ChangeAnalysis(files, applies);
    }

    /** Within its file, which tells equal lines apart. If it cannot be found there, the part stands for the file. */
    private ChangedFile ofPart(String path, String saved, String replaced, String text) {
        String present = made ? text : replaced;
        int at = present.isBlank() ? -1 : saved.indexOf(present);
        String above = at < 0 ? "" : saved.substring(0, at);
        String below = at < 0 ? "" : saved.substring(at + present.length());
        return ChangedFile.between(path, above + replaced + below, above + text + below);
    }

    /** Where the agent has overwritten a file and does not tell what it had, its last commit is the best guess. */
    private String earlierText(String path, String saved) {
        if (!made) {
            return saved;
        }
        StringBuilder committed = new StringBuilder();
        new History(repository).files("HEAD", List.of(path), (_, text) -> committed.append(text));
        return committed.toString();
    }

    /** A patch has several parts, and an edit may begin and end within a line. */
    private static boolean hasTheLines(String saved, String replaced) {
        return saved.contains(replaced)
                || saved.lines()
                        .map(String::strip)
                        .collect(Collectors.toSet())
                        .containsAll(replaced.lines()
                                .map(String::strip)
                                .filter(line -> !line.isEmpty())
                                .toList());
    }

    private static String unix(String text) {
        return text.replace("\r\n", "\n");
    }

    /** Empty if the file is gone or huge. */
    private static String textOf(Path file) {
        return Files.isRegularFile(file) && file.toFile().length() <= History.MAX_FILE_BYTES
                ? SafeFiles.read(file)
                : "";
    }
}
