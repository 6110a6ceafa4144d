package rekal.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import rekal.capture.Environment;
import rekal.capture.Progress;
import rekal.capture.git.Git;
import rekal.capture.reader.ImportBytes;
import rekal.capture.store.SafeFiles;
import rekal.engine.share.Outgoing;
import rekal.engine.share.Sharing;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

/** Clones of one bare remote, each with a home folder of its own. */
public abstract class TeamScenario extends Scenario {
    protected Path remote;

    @BeforeEach
    protected void publish() {
        remote = repository.newRepository(repository.root.resolve("remote.git"), "--bare");
        repository.git("remote", "add", "origin", remote.toString());
        repository.git("push", "--quiet", "--set-upstream", "origin", "main");
    }

    protected EngineRepository cloneFor(String name, String email) {
        EngineRepository clone = new EngineRepository(SafeFiles.createFolder(directory.resolve(name)), "unused");
        clone.git(
                "clone",
                "--quiet",
                remote.toString(),
                clone.root.resolve("clone").toString());
        clone.folder = clone.root.resolve("clone");
        clone.git("config", "user.email", email);
        clone.init();
        return clone;
    }

    /** One exchange, whose every turn and line has a word in it, and its commit. */
    protected String work(ClaudeTranscript session, String word) {
        writes(
                next(session).human("Please write the " + word + " class"),
                word + ".java",
                "final class " + word + "WithALongEnoughName {\n  int " + word + "CountOfEverything = 1;\n}\n");
        next(session).assistant("The " + word + " class is written, because it was asked for.");
        String commit = commit("Add a class");
        repository.checkpoint();
        return commit;
    }

    protected static Outgoing pushByName(EngineRepository clone, String session) {
        return clone.withEngine(engine -> new Sharing(engine).push(List.of(session), _ -> true, Progress.NONE))
                .orElseThrow();
    }

    protected String onRemote(String... arguments) {
        return repository.git(Stream.concat(Stream.of("--git-dir", remote.toString()), Stream.of(arguments))
                .toArray(String[]::new));
    }

    /** The text of every pack among the remote's objects, reachable or not. */
    protected String everyPack() {
        return String.join("", packs().values());
    }

    /** The same by the name of each. */
    protected Map<String, String> packs() {
        Git git = new Git(new Environment(remote, repository.variables));
        String objects =
                git.raw("", "cat-file", "--batch-all-objects", "--batch").output();
        Map<String, String> packs = new TreeMap<>();
        for (int at = 0; at < objects.length(); ) {
            int start = objects.indexOf('\n', at) + 1;
            String[] header = objects.substring(at, start - 1).split(" ");
            at = start + Integer.parseInt(header[2]) + 1;
            byte[] content = objects.substring(start, at - 1).getBytes(ISO_8859_1);
            if (objects.startsWith("(µ/ý", start)) {
                packs.put(
                        header[0],
                        Sandbox.unchecked(() -> new String(
                                ImportBytes.unpacked(new ByteArrayInputStream(content))
                                        .readAllBytes(),
                                UTF_8)));
            }
        }
        return packs;
    }
}
