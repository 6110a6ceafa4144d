package rekal.bench.corpus;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import rekal.capture.Environment;
import rekal.capture.git.Git;
import rekal.capture.store.SafeFiles;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

/** A repository and a home folder with its transcripts. It is made once, and found again by a later run. */
public record Corpus(Path folder) {
    public Path repository() {
        return folder.resolve("repo");
    }

    public Path home() {
        return folder.resolve("home");
    }

    public Path transcriptFolder() {
        return ClaudeTranscript.projectFolder(home(), repository());
    }

    public List<Path> transcripts() {
        return SafeFiles.list(transcriptFolder());
    }

    /** Makes the corpus with a checkout of the clone, unless an earlier run finished making it. */
    public static Corpus obtain(Path folder, Path clone, Consumer<Corpus> writeTranscripts) {
        return make(folder, corpus -> {
            corpus.checkOut(clone);
            writeTranscripts.accept(corpus);
        });
    }

    /** The same with an empty repository. */
    public static Corpus withoutCode(Path folder, Consumer<Corpus> writeTranscripts) {
        return make(folder, corpus -> {
            corpus.git(folder).require("init", "--quiet", "repo");
            writeTranscripts.accept(corpus);
        });
    }

    /** Another repository of the same user, beside this one. With {@code clone} null it is empty. */
    public Corpus sibling(String name, @Nullable Path clone) {
        Corpus other = new Corpus(folder.resolveSibling(name));
        SafeFiles.delete(other.folder);
        Sandbox.unchecked(() ->
                Files.createSymbolicLink(Files.createDirectories(other.folder).resolve("home"), home()));
        if (clone == null) {
            other.git(other.folder).require("init", "--quiet", "repo");
        } else {
            other.checkOut(clone);
        }
        return other;
    }

    /** A scratch copy of the repository and its transcripts, in the place of whatever was in that folder. */
    public Corpus copyTo(Path other) {
        Corpus copy = copyCodeTo(other);
        transcripts()
                .forEach(file -> Sandbox.write(
                        copy.transcriptFolder().resolve(file.getFileName()), movedTo(copy, SafeFiles.read(file))));
        return copy;
    }

    Corpus copyCodeTo(Path other) {
        SafeFiles.delete(other);
        Corpus copy = obtain(other, repository(), _ -> {});
        copy.git().require("remote", "remove", "origin");
        return copy;
    }

    /** A transcript's text, as if its session had run in a copy. */
    String movedTo(Corpus copy, String transcript) {
        return transcript.replace(repository().toString(), copy.repository().toString());
    }

    /** Moves back to a commit, and leaves nothing that leads to a later one. Those stay in the objects that the clone borrows. */
    public void cutHistoryAt(String commit) {
        moveTo(commit);
        git().require("remote").lines().forEach(remote -> git().require("remote", "remove", remote));
        git().require("update-ref", "-d", "ORIG_HEAD");
        git().require("reflog", "expire", "--expire=all", "--all");
    }

    /** Sets HEAD, the index and the files to a commit. All that is not committed is lost. */
    public void moveTo(String commit) {
        git().require("reset", "--quiet", commit, "--");
        git().require("clean", "--quiet", "--force", "-d", "-x");
        // Not `reset --hard`, which stops at a file that the clone lacks.
        git().run("checkout-index", "--all", "--force", "--index");
    }

    /** It runs no hooks, so that rekal does not take the bench's steps for a user's commits. */
    public Git git() {
        return git(repository()).withoutHooks();
    }

    private static Corpus make(Path folder, Consumer<Corpus> fill) {
        Corpus corpus = new Corpus(folder);
        if (!Files.exists(folder.resolve("complete"))) {
            SafeFiles.delete(folder);
            Sandbox.write(
                    corpus.home().resolve(".gitconfig"),
                    "[user]\nname = Dev\nemail = dev@example.com\n[gc]\nauto = 0\n[maintenance]\nauto = false\n");
            fill.accept(corpus);
            Sandbox.write(folder.resolve("complete"), "");
        }
        return corpus;
    }

    private void checkOut(Path clone) {
        git(folder)
                .require(
                        "-c",
                        "protocol.file.allow=always",
                        "clone",
                        "--quiet",
                        "--shared",
                        "--single-branch",
                        "--no-tags",
                        "--no-checkout",
                        clone.toString(),
                        "repo");
        git(repository()).require("read-tree", "HEAD");
        // A clone may lack its largest files, and the rest are still written.
        git(repository()).run("checkout-index", "--all", "--index");
    }

    Git git(Path in) {
        return new Git(new Environment(
                in, Map.of("HOME", home().toString(), "PATH", requireNonNullElse(System.getenv("PATH"), ""))));
    }
}
