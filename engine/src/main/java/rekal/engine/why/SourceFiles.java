package rekal.engine.why;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.git.Git;
import rekal.capture.git.History;
import rekal.capture.git.Repository;
import rekal.capture.store.SafeFiles;

/** The files of the work tree, or of the commit {@code at}. Paths start at the root. {@code contents} stands for the text of the file that is asked about. */
record SourceFiles(
        Repository repository,
        @Nullable String at,
        @Nullable String contents) {
    /** A line that has some word. */
    record Match(String path, int number, String text) {}

    /** The file that a name means: from the caller's folder, else from the root, as output names files. */
    Optional<String> find(String name) {
        Path root = repository.workTree();
        if (at != null) {
            Path from = repository.root();
            return Stream.of(
                            repository.environment().resolve(name),
                            from.resolve(name).normalize())
                    .filter(file -> file.startsWith(from))
                    .map(file -> from.relativize(file).toString())
                    .filter(path -> repository
                            .git()
                            .run("cat-file", "-t", at + ":" + path)
                            .output()
                            .strip()
                            .equals("blob"))
                    .findFirst();
        }
        return root == null
                ? Optional.empty()
                : Stream.of(repository.environment().resolve(name), root.resolve(name))
                        .filter(Files::isRegularFile)
                        .findFirst()
                        .map(file -> inside(root, file));
    }

    private static String inside(Path root, Path file) {
        try {
            Path real = file.toRealPath();
            if (!real.startsWith(root)) {
                throw new RekalException(file + " is outside this work tree.");
            }
            return root.relativize(real).toString();
        } catch (IOException cause) {
            throw RekalException.cannot("read " + file, cause);
        }
    }

    /** Those whose path ends in a name. */
    List<String> endingIn(String name) {
        return (at == null
                        ? git().run("ls-files", "-z", "--cached", "--others", "--exclude-standard")
                        : git().run("ls-tree", "-r", "-z", "--name-only", at))
                .fields().stream()
                        .filter(path -> path.endsWith("/" + name))
                        .distinct()
                        .toList();
    }

    List<String> lines(String path) {
        String text = text(path);
        if (text.contains("\0")) {
            throw new RekalException(path + " is not text, or is larger than 2 MB. Ask about one of its commits.");
        }
        if (text.isEmpty()) {
            throw new RekalException(path + " is empty.");
        }
        return List.of(
                text.substring(0, text.length() - (text.endsWith("\n") ? 1 : 0)).split("\n", -1));
    }

    private String text(String path) {
        if (contents != null) {
            return contents.length() > History.MAX_FILE_BYTES ? "\0" : contents;
        }
        if (at == null) {
            Path file = repository.root().resolve(path);
            return file.toFile().length() > History.MAX_FILE_BYTES ? "\0" : SafeFiles.read(file);
        }
        AtomicReference<String> read = new AtomicReference<>("\0");
        new History(repository).files(at, List.of(path), (_, text) -> read.set(text));
        return requireNonNull(read.get());
    }

    /** The lines that have a word, in one file or in all that are not prose. */
    List<Match> withWord(String word, @Nullable String path) {
        List<String> arguments = new ArrayList<>(List.of(
                "grep",
                "-z",
                "-n",
                "-w",
                "-F",
                "-I",
                "--no-color",
                "--no-column",
                "--no-recurse-submodules",
                "-e",
                word,
                at == null ? "--untracked" : at,
                "--"));
        arguments.addAll(pathspecs(path));
        return Stream.of(git().run(arguments.toArray(String[]::new)).output().split("\n"))
                .map(line -> line.split("\0", 3))
                .filter(fields -> fields.length == 3)
                .map(fields -> new Match(
                        fields[0].substring(at == null ? 0 : at.length() + 1), Integer.parseInt(fields[1]), fields[2]))
                .toList();
    }

    /** For one file, or for all that are not prose. */
    static List<String> pathspecs(@Nullable String path) {
        return path == null
                ? Stream.of("md", "mdx", "txt", "rst", "adoc", "jsonl", "patch", "diff")
                        .map(ending -> ":(exclude)*." + ending)
                        .toList()
                : List.of(":(literal)" + path);
    }

    private Git git() {
        return repository.in(repository.root()).git();
    }
}
