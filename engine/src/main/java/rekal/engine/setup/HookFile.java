package rekal.engine.setup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.regex.Pattern;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.capture.git.Git;
import rekal.capture.store.SafeFiles;
import rekal.capture.text.Resources;

/** One hook file. rekal's call goes below a shell script's first line, ahead of any {@code exit}, and comes out again. */
record HookFile(Path path) {
    /** The one hook that rekal writes to. */
    static final String NAME = "reference-transaction";

    static final String MARK = " # added by rekal";
    static final String NOTICE = "# 'rekal clean' removes this file, unless you add to it." + MARK + "\n";
    static final String SHEBANG = "#!/bin/sh\n";

    /** Sourcing rekal's script saves starting a shell. It is safe only in plain {@code /bin/sh}, without options. */
    private static final String IN_THIS_SHELL =
            "(set -- post-ref-update \"$rekal_first\" \"$rekal_hook\" && . \"$rekal_hook\")";

    private static final String IN_A_NEW_SHELL = "/bin/sh \"$rekal_hook\" post-ref-update \"$rekal_first\"";

    /** The call, or one of the marked lines that were the call in earlier releases. */
    private static final Pattern REKALS =
            Pattern.compile("(?md)^# rekal: begin(?s:.*?)^# rekal: end\n|^.*" + MARK + "\n");

    private static final Pattern SHELL =
            Pattern.compile("#! ?\\S*/(?:env (?:-S )?)?(?:ba|da|k|z)?sh(?: [^\\n]*)?\\n(?![\"']|[^\\n]*\\\\\\n)");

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

    String withoutRekal() {
        return REKALS.matcher(text()).replaceAll("");
    }

    /** Whether rekal made the file, and nobody has added to it. */
    boolean isRekalsAlone() {
        return text().contains(NOTICE) && withoutRekal().equals(SHEBANG);
    }

    boolean callsRekal() {
        return text().lines()
                .anyMatch(line -> line.contains("/rekal/hook") && !line.strip().startsWith("#"));
    }

    boolean runsRekal() {
        return callsRekal() && Files.isExecutable(path);
    }

    /** False for a link, a hook that is switched off, and any program but a shell script: rekal does not edit those. */
    boolean canTakeCall() {
        return !exists()
                || isRekalsAlone()
                || (!Files.isSymbolicLink(path)
                        && Files.isExecutable(path)
                        && SHELL.matcher(text()).lookingAt());
    }

    /** Whether any repository tracks it: a shared hooks folder is often part of someone's dotfiles. */
    boolean isTracked(Environment environment) {
        Path folder = requireNonNull(path.getParent());
        return exists()
                && (!folder.endsWith(".git/hooks") || Files.isSymbolicLink(folder))
                && new Git(environment.in(folder))
                        .run(
                                "ls-files",
                                "--error-unmatch",
                                "--",
                                path.getFileName().toString())
                        .succeeded();
    }

    void add() throws IOException {
        String call = Resources.text(HookFile.class, "call.sh")
                .replace("@RUN@", !exists() || text().startsWith(SHEBANG) ? IN_THIS_SHELL : IN_A_NEW_SHELL);
        if (!exists() || isRekalsAlone()) {
            SafeFiles.replace(
                    path, (SHEBANG + NOTICE + call).getBytes(ISO_8859_1), PosixFilePermissions.fromString("rwxr-xr-x"));
        } else {
            String text = text();
            int at = text.indexOf('\n') + 1;
            write(text.substring(0, at) + call + text.substring(at));
        }
    }

    boolean canBeRestored(Environment environment) {
        return REKALS.matcher(text()).find()
                && !Files.isSymbolicLink(path)
                && Files.isWritable(path.getParent())
                && !isTracked(environment);
    }

    /** Leaves the hook as it was before rekal came, with whatever its owner has added since. */
    void restore(Environment environment) throws IOException {
        if (!canBeRestored(environment)) {
            return;
        }
        if (isRekalsAlone()) {
            Files.delete(path);
        } else {
            write(withoutRekal());
        }
    }

    private void write(String text) throws IOException {
        SafeFiles.replace(path, text.getBytes(ISO_8859_1), Files.getPosixFilePermissions(path));
    }
}
