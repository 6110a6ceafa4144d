package rekal.cli.command;

import java.time.Instant;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import rekal.capture.RekalException;
import rekal.capture.git.CommitPoint;
import rekal.cli.output.Console;
import rekal.cli.request.Times;
import rekal.engine.core.Engine;

/** The option that leaves out all that came after a moment. */
final class AsOf {
    @Option(names = "--as-of", paramLabel = "REV|TIME", description = "Only what was known at that commit or time.")
    @Nullable
    String point;

    /** Null if the option was not given. A date is never taken for a commit. */
    @Nullable
    Instant resolve(Engine engine, Console console) {
        String given = point;
        if (given == null) {
            return null;
        }
        try {
            return Times.parse(given, "--as-of", ZonedDateTime.now(console.zone()))
                    .last();
        } catch (RekalException noTime) {
            return engine.repository()
                    .committedAt(given)
                    .map(CommitPoint::time)
                    .orElseThrow(() -> new RekalException(
                            "--as-of '" + given + "' is neither a commit nor a time. Try HEAD~3, 2026-03-01 or 3d.",
                            noTime));
        }
    }
}
