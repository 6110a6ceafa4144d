package rekal.cli.command;

import java.time.Instant;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import rekal.capture.RekalException;
import rekal.capture.git.CommitPoint;
import rekal.capture.git.MessageReader;
import rekal.cli.output.Console;
import rekal.cli.request.Times;
import rekal.engine.core.Engine;

/** The option that leaves out all that came after a moment. */
final class AsOf {
    @Option(names = "--as-of", paramLabel = "REV|TIME", description = "Only what was known at that commit or time.")
    @Nullable
    String point;

    /** Null if the option was not given. */
    @Nullable
    Instant resolve(Engine engine, Console console) {
        CommitPoint given = parse(engine, console);
        return given == null ? null : given.time();
    }

    /** As {@link #resolve}, with the commit that was named, or that HEAD's line of history had reached. Its hash is empty if none. */
    @Nullable
    CommitPoint resolveWithCommit(Engine engine, Console console) {
        CommitPoint given = parse(engine, console);
        return given == null || !given.sha().isEmpty()
                ? given
                : new CommitPoint(
                        new MessageReader(engine.repository())
                                .stateAt("HEAD", given.time())
                                .orElse(""),
                        null,
                        given.time());
    }

    /** A date is never taken for a commit, and has no hash. */
    private @Nullable CommitPoint parse(Engine engine, Console console) {
        String given = point;
        if (given == null) {
            return null;
        }
        try {
            Instant time = Times.parse(given, "--as-of", ZonedDateTime.now(console.zone()))
                    .last();
            return new CommitPoint("", null, time);
        } catch (RekalException noTime) {
            return engine.repository()
                    .committedAt(given)
                    .orElseThrow(() -> new RekalException(
                            "--as-of '" + given + "' is neither a commit nor a time. Try HEAD~3, 2026-03-01 or 3d.",
                            noTime));
        }
    }
}
