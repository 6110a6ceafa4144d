package rekal.cli.worker;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import rekal.capture.Environment;

/**
 * Which rekal a launcher starts. A worker answers only for its own build, and leaves when that has been replaced.
 *
 * @param identity the launcher's real path, size and time; empty when it is gone
 */
record Build(Path launcher, String identity) {
    static Build of(Environment environment) {
        Path launcher = environment.launcher().map(environment::resolve).orElse(environment.folder());
        return new Build(launcher, identify(launcher));
    }

    private static String identify(Path launcher) {
        try {
            return launcher.toRealPath() + " " + Files.size(launcher) + " " + Files.getLastModifiedTime(launcher);
        } catch (IOException _) {
            return "";
        }
    }

    boolean isSameAs(Build other) {
        return identity.equals(other.identity);
    }

    boolean isReplaced() {
        return !identify(launcher).equals(identity);
    }

    /** Where an upgrade shows. */
    Stream<Path> folders() {
        return Stream.of(launcher.resolveSibling("")).filter(Files::isReadable);
    }
}
