package rekal.testkit;

import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;

/**
 * A file of one line that an agent wrote and explained, committed with git's hooks off, so that nothing has told rekal.
 *
 * @param session the agent's own id for it
 */
public record UnreportedWork(String name, Path file, String session, String commit) {
    /** What a read says while one commit stays in the queue. */
    public static final String NOTE = "1 commit(s) are still waiting to be captured.";

    /** Commits {@code NAME.txt} in the sandbox's folder. */
    public static UnreportedWork commit(Sandbox sandbox, String name) {
        String line = name + "Limit = measure(" + name + "Population, 40);\n";
        Path file = Sandbox.write(sandbox.folder.resolve(name + ".txt"), line);
        ClaudeTranscript session =
                sandbox.claude().human(titleOf(name)).edit(file, line).assistant(reasonOf(name));
        sandbox.git("add", "--", file.toString());
        sandbox.git("-c", "core.hooksPath=/dev/null", "commit", "--quiet", "--message", "Add a limit");
        return new UnreportedWork(name, file, session.id, sandbox.git("rev-parse", "HEAD"));
    }

    private static String titleOf(String name) {
        return "Count each " + name;
    }

    private static String reasonOf(String name) {
        return "The " + name + "Limit is 40 because the pond feeds no more.";
    }

    public String title() {
        return titleOf(name);
    }

    public String reason() {
        return reasonOf(name);
    }

    /** The line, as {@code why} takes it. */
    public String target() {
        return name + ".txt:1";
    }

    /** Runs some reads while another commit stays in the queue, since its hook has not finished writing the entry. */
    public static void whileACommitWaits(Sandbox sandbox, Runnable reads) {
        File entry = Sandbox.write(sandbox.store().resolve("queue/" + "1".repeat(40) + ".1"), "")
                .toFile();
        // An empty entry is set aside once it is some seconds old.
        entry.setLastModified(Instant.now().plus(Duration.ofHours(1)).toEpochMilli());
        try {
            reads.run();
        } finally {
            entry.delete();
        }
    }
}
