package rekal.capture.store;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import rekal.capture.Environment;
import rekal.capture.git.Git;
import rekal.capture.git.Repository;

/** A bare git repository inside the store. No command that runs in the user's repository sees its objects or refs. */
public record PrivateRepository(Repository owner, Path folder) {
    public boolean exists() {
        return Files.exists(folder.resolve("HEAD"));
    }

    /** Makes it, with the owner's kind of hash, unless it is there. {@code files} are written into it. */
    public void create(Map<String, String> files) {
        if (exists()) {
            return;
        }
        Path aside = folder.resolveSibling(folder.getFileName() + ".new");
        SafeFiles.delete(aside);
        String format = owner.git()
                .require("rev-parse", "--show-object-format")
                .output()
                .strip();
        new Git(environment())
                .require("init", "--quiet", "--bare", "--template=", "--object-format=" + format, aside.toString());
        files.forEach((name, text) -> {
            Path file = aside.resolve(name);
            SafeFiles.createFolder(file.resolveSibling(""));
            SafeFiles.replace(file, SafeFiles.read(file) + text);
        });
        SafeFiles.move(aside, folder);
    }

    /** The owner's environment with rekal as the author, and without the variables that would point git at the owner. */
    public Environment environment() {
        Map<String, String> changes = new HashMap<>(Map.of(
                "GIT_AUTHOR_NAME",
                "rekal",
                "GIT_AUTHOR_EMAIL",
                "rekal@localhost",
                "GIT_COMMITTER_NAME",
                "rekal",
                "GIT_COMMITTER_EMAIL",
                "rekal@localhost"));
        Stream.of(
                        "GIT_DIR",
                        "GIT_WORK_TREE",
                        "GIT_INDEX_FILE",
                        "GIT_PREFIX",
                        "GIT_COMMON_DIR",
                        "GIT_OBJECT_DIRECTORY",
                        "GIT_ALTERNATE_OBJECT_DIRECTORIES",
                        "GIT_NAMESPACE",
                        "GIT_AUTHOR_DATE",
                        "GIT_COMMITTER_DATE")
                .forEach(name -> changes.put(name, ""));
        return owner.environment().in(owner.root()).with(changes);
    }

    public Git git() {
        return in(new Git(environment()));
    }

    /** Has a git work on this repository. */
    public Git in(Git git) {
        return git.withoutHooks()
                .with(
                        "--git-dir=" + folder,
                        "-c",
                        "gc.auto=0",
                        "-c",
                        "maintenance.auto=false",
                        "-c",
                        "core.fsmonitor=false",
                        "-c",
                        "i18n.commitEncoding=UTF-8");
    }

    /** Makes a commit with no signature, whatever the user's settings say. */
    public String commit(String tree, Optional<String> parent, String message) {
        return commit(tree, parent, message, Map.of());
    }

    /** The same in somebody's name, given as git's variables. */
    public String commit(String tree, Optional<String> parent, String message, Map<String, String> identity) {
        return in(new Git(environment().with(identity)))
                .with("-c", "core.fsync=objects")
                .raw(
                        Git.bytesOf(message),
                        Stream.concat(
                                        Stream.of("commit-tree", "--no-gpg-sign", tree),
                                        parent.stream().flatMap(sha -> Stream.of("-p", sha)))
                                .toArray(String[]::new))
                .output()
                .strip();
    }
}
