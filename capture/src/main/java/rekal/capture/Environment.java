package rekal.capture;

import static org.apiguardian.api.API.Status.STABLE;

import java.nio.file.Path;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apiguardian.api.API;

/** The folder and variables that an operation runs with. Nothing below {@code main} reads the process's own. */
@API(status = STABLE)
public record Environment(Path folder, Map<String, String> variables) {
    public Environment {
        folder = folder.toAbsolutePath().normalize();
        variables = Map.copyOf(variables);
    }

    /** A variable's value; an empty one counts as unset. */
    public Optional<String> variable(String name) {
        return Optional.ofNullable(variables.get(name)).filter(value -> !value.isEmpty());
    }

    /** A variable that names a file or folder. */
    public Optional<Path> path(String name) {
        return variable(name).map(this::resolve);
    }

    /** The path that the {@code rekal} program was started by, which stays valid across upgrades. Empty where rekal is used as a library. */
    public Optional<String> launcher() {
        return variable("REKAL_LAUNCHER");
    }

    public Path home() {
        return variable("HOME")
                .map(home -> folder.resolve(home).normalize())
                .orElseThrow(() -> new RekalException("HOME is not set. Set it to your home folder."));
    }

    /** Resolves a path as a shell would: {@code ~} is the home folder, and a relative path starts at the folder. */
    public Path resolve(String path) {
        if (path.equals("~") || path.startsWith("~/")) {
            return home().resolve("." + path.substring(1)).normalize();
        }
        return folder.resolve(path).normalize();
    }

    /** The time zone that {@code TZ} names, else the system's. */
    public ZoneId zone() {
        return variable("TZ").map(TimeZones::of).orElseGet(ZoneId::systemDefault);
    }

    /** With some variables set, or unset where the value is empty. */
    public Environment with(Map<String, String> changes) {
        Map<String, String> changed = new HashMap<>(variables);
        changes.forEach((name, value) -> changed.compute(name, (_, _) -> value.isEmpty() ? null : value));
        return new Environment(folder, changed);
    }

    /** Without the variables by which git tells its hooks and editors of one repository. */
    public Environment outsideGit() {
        return with(Map.of("GIT_DIR", "", "GIT_WORK_TREE", "", "GIT_COMMON_DIR", "", "GIT_INDEX_FILE", ""));
    }

    public Environment in(Path otherFolder) {
        return new Environment(otherFolder, variables);
    }
}
