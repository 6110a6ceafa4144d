package rekal.engine.demo;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import rekal.agents.Agents;
import rekal.agents.demo.Scene;
import rekal.agents.demo.SceneWriter;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.capture.git.Git;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;
import rekal.engine.checkpoint.CommitQueue;
import rekal.engine.model.ModelStatus;

/**
 * The demo's repository. It has a home folder of its own inside its git folder, so that neither the user's agents nor the
 * user's git settings come into it; only the model is shared.
 */
public final class DemoRepository {
    private final Environment environment;
    private final List<Scene> scenes;

    private DemoRepository(Environment environment) {
        this.environment = environment;
        scenes = Scene.all(environment.folder(), Instant.now());
    }

    /** Creates it in an empty or new folder, or in a temporary one. */
    public static DemoRepository create(Environment user, Optional<Path> wanted, ModelStatus models) {
        try {
            Path temporary = user.path("TMPDIR").orElse(Path.of("/tmp"));
            Path folder = (wanted.isPresent()
                            ? Files.createDirectories(wanted.get())
                            : Files.createTempDirectory(temporary, "rekal-demo-"))
                    .toRealPath();
            if (!SafeFiles.list(folder).isEmpty()) {
                throw new RekalException(folder + " is not empty. Name a new folder, or none for a temporary one.");
            }
            Map<String, String> variables = new HashMap<>(user.variables());
            variables
                    .keySet()
                    .removeIf(name -> name.startsWith("GIT_")
                            || name.startsWith("XDG_")
                            || CommitQueue.variables().contains(name));
            variables.putAll(Map.of(
                    "HOME",
                    folder.resolve(".git/demo-home").toString(),
                    "HF_HUB_CACHE",
                    models.cache().toString(),
                    "GIT_CONFIG_NOSYSTEM",
                    "1"));
            Environment environment = new Environment(folder, variables);
            Git git = new Git(environment);
            git.require("init", "--quiet", "--initial-branch=main");
            git.require("config", "user.name", "Demo");
            git.require("config", "user.email", "demo@example.com");
            // Also for the commands that the user tries there afterwards, with their own home folder.
            git.require("config", "rekal.copy", "false");
            if (models.setting() != null) {
                git.require(
                        "config",
                        "rekal.model",
                        models.setting().startsWith("~")
                                ? user.resolve(models.setting()).toString()
                                : models.setting());
            }
            return new DemoRepository(environment);
        } catch (IOException cause) {
            throw RekalException.cannot("create the demo's folder", cause);
        }
    }

    public Environment environment() {
        return environment;
    }

    /** Plays each conversation and commits its edits, which runs the hook, or drops them. */
    public void replay(Consumer<String> committed) {
        Git git = new Git(environment);
        for (Scene scene : scenes) {
            play(scene);
            scene.commitMessage()
                    .ifPresentOrElse(
                            message -> {
                                git.require("add", "--all");
                                git.require("commit", "--quiet", "--message", message);
                                committed.accept(message);
                            },
                            () -> git.require("clean", "--force", "--quiet"));
        }
    }

    /** The recorded reply to the prompt for a session's notes, by the id that its agent gave it. */
    public String replyFor(String nativeId) {
        return scenes.stream()
                .filter(scene -> scene.id().equals(nativeId))
                .findFirst()
                .orElseThrow()
                .reply();
    }

    private void play(Scene scene) {
        for (Scene.Step step : scene.steps()) {
            if (step instanceof Scene.Wrote file) {
                write(environment.folder().resolve(file.path()), file.content());
            }
        }
        SceneWriter.DemoFile transcript =
                ((SceneWriter) Agents.named(scene.agent()).orElseThrow()).transcriptOf(scene);
        write(
                environment.home().resolve(transcript.path()),
                transcript.records().stream().map(JsonText::write).collect(Collectors.joining("\n", "", "\n")));
    }

    private static void write(Path file, String text) {
        SafeFiles.createFolder(file.resolveSibling(""));
        SafeFiles.replaceCache(file, text);
    }
}
