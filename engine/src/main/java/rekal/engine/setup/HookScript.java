package rekal.engine.setup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.capture.text.Resources;
import rekal.engine.checkpoint.CommitQueue;
import rekal.engine.checkpoint.Journal;

/** The script in the store that git's hook and the agents' settings call. It knows where rekal is, so they need no PATH. */
public record HookScript(Store store) {

    void write(Environment environment) {
        String variables = String.join(
                " ",
                CommitQueue.variables().stream()
                        .map(name -> "\"" + name + "=${" + name + ":-}\"")
                        .toList());
        String script = Resources.text(HookScript.class, "hook.sh")
                .replace("@VARIABLES@", variables)
                .replace("@LAUNCHER@", "'" + environment.launcher().orElse("").replace("'", "'\\''") + "'");
        if (!script.equals(SafeFiles.read(store.hookScript()))) {
            SafeFiles.replace(store.hookScript(), script);
        }
    }

    /** Brings a script that is there up to this version, and points it at this launcher if its own is gone. */
    public void refresh(Environment environment) {
        if (Files.exists(store.hookScript()) && environment.launcher().isPresent()) {
            write(environment);
        }
    }

    /** The launcher that the script names, if that is no longer there. */
    public Optional<String> missingLauncher() {
        return SafeFiles.read(store.hookScript())
                .lines()
                .filter(line -> line.startsWith("launcher='"))
                .findFirst()
                .map(line ->
                        line.substring("launcher='".length(), line.length() - 1).replace("'\\''", "'"))
                .filter(path -> !path.isEmpty() && !Files.isExecutable(Path.of(path)));
    }

    /** Starts the background process, unless it runs. Where that cannot be done, the next command does its work. */
    public void wake(Environment environment) {
        if (!Files.exists(store.hookScript())
                || !store.isWritable()
                || environment.launcher().isEmpty()) {
            return;
        }
        ProcessBuilder builder = new ProcessBuilder(
                        "/bin/sh", store.hookScript().toString(), "wake")
                .directory(store.folder().toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        builder.environment().clear();
        builder.environment().putAll(environment.variables());
        try {
            builder.start().waitFor();
        } catch (IOException cause) {
            new Journal(store).log("cannot start the worker: " + RekalException.reason(cause));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
