package rekal.engine.setup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Set;
import java.util.regex.Pattern;
import rekal.capture.RekalException;
import rekal.capture.git.Git;
import rekal.capture.store.SafeFiles;

/**
 * One hook file, into which rekal's line goes and out of which it comes again.
 *
 * <p>A shell script gains the line below its first, ahead of any {@code exit}. Anything else moves to a twin of its folder,
 * {@code hooks.rekal}, and is run from a new script. There it keeps its name, its depth and links to its neighbours, since
 * hooks find their way by all three.
 */
record HookFile(Path path) {
    static final String MARK = " # added by rekal";

    private static final String SHEBANG = "#!/bin/sh\n";
    private static final String CREATED = "# 'rekal clean' removes this file, unless you add to it." + MARK + "\n";
    private static final Pattern SHELL =
            Pattern.compile("#! ?\\S*/(?:env (?:-S )?)?(?:ba|da|k|z)?sh(?: [^\\n]*)?\\n(?![\"']|[^\\n]*\\\\\\n)");
    private static final Set<PosixFilePermission> EXECUTABLE = PosixFilePermissions.fromString("rwxr-xr-x");

    boolean exists() {
        return Files.exists(path, LinkOption.NOFOLLOW_LINKS);
    }

    /** One character for each byte, so that any file is written back as it was. */
    String text() {
        try {
            return Files.isRegularFile(path) ? Files.readString(path, ISO_8859_1) : "";
        } catch (IOException cause) {
            throw RekalException.cannot("read " + path, cause);
        }
    }

    boolean wasCreated() {
        return text().contains(CREATED);
    }

    boolean callsRekal() {
        return text().lines()
                .anyMatch(line -> line.contains("/rekal/hook") && !line.strip().startsWith("#"));
    }

    /** Adds a line to the hook. {@code sourced} is for a file that a hook manager gives to {@code sh}, whatever its mode. */
    void add(String line, boolean sourced) throws IOException {
        String text = text();
        Files.createDirectories(path.getParent());
        if (!exists()) {
            write(SHEBANG + CREATED + line + MARK + "\n", EXECUTABLE);
        } else if (text.contains(CREATED)) {
            write(text.contains(line) ? text : text.replace(CREATED, CREATED + line + MARK + "\n"), EXECUTABLE);
        } else if (!Files.isSymbolicLink(path)
                && (sourced || (Files.isExecutable(path) && SHELL.matcher(text).lookingAt()))) {
            int at = text.startsWith("#!") ? text.indexOf('\n') + 1 : 0;
            write(text.substring(0, at) + line + MARK + "\n" + text.substring(at), Files.getPosixFilePermissions(path));
        } else {
            moveAside();
            write(SHEBANG + CREATED + line + MARK + "\n" + chain(), EXECUTABLE);
        }
    }

    private String chain() {
        String original = "\"${0%/*}/../" + twin().getFileName() + "/" + hookName() + "\"";
        return Git.bytesOf("[ ! -x " + original + " ] || " + original + " \"$@\"\n");
    }

    private void moveAside() throws IOException {
        Path twin = Files.createDirectories(twin());
        Path original = twin.resolve(hookName());
        if (Files.exists(original, LinkOption.NOFOLLOW_LINKS)) {
            // Moved here earlier, and since replaced by its owner's installer.
            Files.move(original, twin.resolve(hookName() + ".replaced-" + System.currentTimeMillis()));
        }
        for (Path neighbour : SafeFiles.list(folder())) {
            String name = neighbour.getFileName().toString();
            boolean ours = Arrays.stream(Hook.values())
                    .anyMatch(hook -> hook.fileName().equals(name));
            if (!ours && !name.endsWith(".sample") && !Files.exists(twin.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
                Files.createSymbolicLink(twin.resolve(name), twin.relativize(neighbour));
            }
        }
        Files.move(path, original);
    }

    /** Leaves the hook as it was before {@link #add}, with whatever its owner has added since. */
    void restore() throws IOException {
        String text = text();
        if (!text.contains(MARK + "\n") || Files.isSymbolicLink(path)) {
            return;
        }
        String rest = text.replaceAll("(?m)^.*" + MARK + "\n", "");
        if (text.contains(CREATED) && rest.equals(SHEBANG)) {
            Files.delete(path);
        } else if (text.contains(CREATED) && rest.equals(SHEBANG + chain())) {
            moveBack();
        } else {
            write(rest, Files.getPosixFilePermissions(path));
        }
    }

    private void moveBack() throws IOException {
        Path twin = twin();
        Files.delete(path);
        if (Files.exists(twin.resolve(hookName()), LinkOption.NOFOLLOW_LINKS)) {
            Files.move(twin.resolve(hookName()), path);
        }
        for (Path entry : SafeFiles.list(twin)) {
            if (!Files.isSymbolicLink(entry)
                    || !Files.readSymbolicLink(entry).equals(twin.relativize(folder().resolve(entry.getFileName())))) {
                return;
            }
        }
        SafeFiles.delete(twin);
    }

    /** Without the suffix that pre-commit gives it. */
    private String hookName() {
        return path.getFileName().toString().replaceFirst("\\.(legacy|old)$", "");
    }

    private Path folder() {
        try {
            return requireNonNull(path.getParent()).toRealPath();
        } catch (IOException cause) {
            throw RekalException.cannot("read " + path.getParent(), cause);
        }
    }

    Path twin() {
        return folder().resolveSibling(folder().getFileName() + ".rekal");
    }

    private void write(String text, Set<PosixFilePermission> permissions) {
        SafeFiles.replace(path, text.getBytes(ISO_8859_1), permissions);
    }
}
