package rekal.capture.policy;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rekal.capture.Environment;

/**
 * Tells whether a policy may name some remote. git runs a program for many an address, so only the known forms pass.
 *
 * @param names those of the clone's own remotes
 * @param ownFolders the clone's work trees, and then its git folder. A relative path starts in the first
 */
public record RemoteCheck(Set<String> names, Supplier<List<Path>> ownFolders, Environment environment) {
    private static final String HOST = "(?:\\w[\\w.-]*|\\[[0-9A-Fa-f:.]+])";
    private static final String PATH = "[\\p{L}\\p{N}_./~+%@=,-]*";
    private static final Pattern URL =
            Pattern.compile("(?:https?://(?:\\w[\\w.~%+:-]*@)?|(?:ssh|git|git\\+ssh|ssh\\+git)://(?:\\w[\\w.+-]*@)?)"
                    + HOST + "(?::\\d{1,5})?/(?!-)" + PATH);
    private static final Pattern SCP = Pattern.compile("(?:\\w[\\w.+-]*@)?" + HOST + ":(?!-|//|$)" + PATH);

    /** To git, a colon before the first slash means a host or a helper. */
    private static final Pattern NOT_A_PATH = Pattern.compile("(?s)-.*|~[^/].*|[^/]*:.*");

    /** git decodes the first, and where the second leads depends on links. */
    private static final Pattern ROUNDABOUT = Pattern.compile("%|[^./][^/]*/+(?:\\./+)*\\.\\.(?:/|$)");

    /** Where these lead depends on the process that asks. {@code /dev/shm} is a plain folder. */
    private static final Pattern PER_PROCESS = Pattern.compile("(?i)/(?:proc|dev(?!/shm/))/");

    private static final int MAX_LENGTH = 1000;
    private static final String FILE_URL = "file:///";

    /** Why it may not, as a sentence. */
    public Optional<String> refusal(String remote) {
        if (remote.length() > MAX_LENGTH) {
            return Optional.of("remote is too long to be an address.");
        }
        if (names.contains(remote)
                || URL.matcher(remote).matches()
                || SCP.matcher(remote).matches()) {
            return Optional.empty();
        }
        String named = "remote " + Quoted.of(remote);
        String path = remote.startsWith(FILE_URL) ? remote.substring(FILE_URL.length() - 1) : remote;
        if (NOT_A_PATH.matcher(path).matches()
                || ROUNDABOUT.matcher(path).find()
                || !path.codePoints().allMatch(Quoted::isVisible)
                || dependsOnTheProcess(path)) {
            return Optional.of(named + " is no plain https, ssh or git address, and no plain path. It could make git"
                    + " run a command, which no policy may.");
        }
        if (!path.contains("/")) {
            return Optional.of(named + " is not one of this clone's remotes. Add it with 'git remote add', or give"
                    + " its address in the policy.");
        }
        return isInTheClone(path)
                ? Optional.of(named + " lies inside this clone, so a push would run hooks that came with it.")
                : Optional.empty();
    }

    private boolean dependsOnTheProcess(String path) {
        try {
            Path place = environment.in(ownFolders.get().getFirst()).resolve(path);
            return PER_PROCESS.matcher(place.normalize().toString()).lookingAt();
        } catch (InvalidPathException _) {
            return true;
        }
    }

    private boolean isInTheClone(String path) {
        List<Path> own = ownFolders.get();
        try {
            // git tries both names.
            return Stream.of(path, path.replaceFirst("/+$", "") + ".git")
                    .map(environment.in(own.getFirst())::resolve)
                    .flatMap(RemoteCheck::spellings)
                    .anyMatch(place ->
                            own.stream().flatMap(RemoteCheck::spellings).anyMatch(place::startsWith));
        } catch (InvalidPathException _) {
            return true;
        }
    }

    /** A path as it is, and with the links resolved in the part that exists. */
    private static Stream<Path> spellings(Path path) {
        for (Path existing = path; existing != null; existing = existing.getParent()) {
            try {
                return Stream.of(path, existing.toRealPath().resolve(existing.relativize(path)));
            } catch (IOException _) {
                // A later commit may bring the rest.
            }
        }
        return Stream.of(path);
    }
}
