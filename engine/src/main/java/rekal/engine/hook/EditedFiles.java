package rekal.engine.hook;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rekal.capture.git.ChangedFile;
import rekal.capture.git.History;
import rekal.capture.git.Repository;
import rekal.capture.session.ToolUse;
import rekal.capture.session.Written;
import rekal.capture.store.SafeFiles;
import rekal.search.check.ChangeAnalysis;

/** Works out what an agent's edits do to their files. It needs no git, and works both before and after they are made. */
record EditedFiles(Repository repository) {
    /** Edits outside the work tree are left out. */
    ChangeAnalysis changeOf(List<ToolUse> edits) {
        List<ChangedFile> files = new ArrayList<>();
        boolean whole = true;
        for (ToolUse edit : edits) {
            Optional<String> path = Optional.ofNullable(edit.path()).flatMap(this::fromRoot);
            if (path.isPresent()) {
                Optional<ChangedFile> placed = placed(path.get(), edit.written());
                whole &= placed.isPresent();
                files.add(placed.orElseGet(() -> ChangedFile.between(
                        path.get(), edit.written().replaced(), edit.written().text())));
            }
        }
        return new ChangeAnalysis(files, whole);
    }

    /** The edit within its file. Empty if the file has neither its old text nor its new one. */
    private Optional<ChangedFile> placed(String path, Written edit) {
        String file = unix(textOf(path));
        String replaced = unix(edit.replaced());
        String text = unix(edit.text());
        if (replaced.isEmpty()) {
            return Optional.of(ChangedFile.between(path, file, text));
        }
        int before = file.indexOf(replaced);
        int after = text.isBlank() ? -1 : file.indexOf(text);
        // Where the new text has the old one in it, the old one is found in both states.
        if (before >= 0 && (after < 0 || !text.contains(replaced))) {
            return Optional.of(ChangedFile.between(path, file, with(file, before, replaced, text)));
        }
        return after < 0 ? Optional.empty() : Optional.of(ChangedFile.between(path, with(file, after, text, replaced), file));
    }

    private static String with(String file, int at, String old, String text) {
        return file.substring(0, at) + text + file.substring(at + old.length());
    }

    private static String unix(String text) {
        return text.replace("\r\n", "\n");
    }

    /** Empty if the file is gone or huge. */
    private String textOf(String path) {
        Path file = repository.root().resolve(path);
        return Files.isRegularFile(file) && file.toFile().length() <= History.MAX_FILE_BYTES ? SafeFiles.read(file) : "";
    }

    private Optional<String> fromRoot(String path) {
        Path file = repository.environment().resolve(path).normalize();
        return Optional.of(file)
                .filter(_ -> file.startsWith(repository.root()))
                .map(inside -> repository.root().relativize(inside).toString());
    }
}
