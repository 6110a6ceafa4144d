package rekal.testkit;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;

/** Agents and people at work in a sandbox, on one clock that transcripts and commits share. */
public final class Timeline {
    public static final String RETRY = """
            final class Retry {
                static final int MAX_ATTEMPTS = 12;
                static final Duration MAX_DELAY = Duration.ofMinutes(10);

                static Duration nextDelay(int attempt) {
                    long ceiling = Math.min(MAX_DELAY.toMillis(), 1000L << attempt);
                    return Duration.ofMillis(random.nextLong(ceiling));
                }
            }
            """;
    public static final String CACHE = """
            final class AccountCache {
                static final Duration LIFETIME = Duration.ofSeconds(30);

                static boolean isFresh(Instant loadedAt, Instant now) {
                    return loadedAt.plus(LIFETIME).isAfter(now);
                }
            }
            """;

    private final Sandbox repository;
    private Instant now = Instant.parse("2026-02-01T10:00:00Z");

    /** Makes the first commit. */
    public Timeline(Sandbox repository) {
        this.repository = repository;
        type("README", "A repository in which agents and people work.\n");
        commit("Begin");
    }

    public Instant now() {
        return now;
    }

    /** Lets a minute pass, and has the session speak then. */
    public ClaudeTranscript next(ClaudeTranscript session) {
        pass(Duration.ofMinutes(1));
        session.time = now;
        return session;
    }

    public void pass(Duration time) {
        now = now.plus(time);
        repository.variables.put("GIT_AUTHOR_DATE", now.toString());
        repository.variables.put("GIT_COMMITTER_DATE", now.toString());
    }

    /** A new session that is asked for a file, and writes it. */
    public ClaudeTranscript agentWrites(String file, String text) {
        return writes(next(repository.claude()).human("Please write the class in " + file), file, text);
    }

    public ClaudeTranscript writes(ClaudeTranscript session, String file, String text) {
        return next(session).edit(type(file, text), text);
    }

    public Path type(String file, String text) {
        return Sandbox.write(repository.folder.resolve(file), text);
    }

    /** Commits the given files, or all. */
    public String commit(String subject, String... files) {
        repository.git(
                Stream.concat(Stream.of("add", "--all", "--"), Stream.of(files)).toArray(String[]::new));
        return later("commit", "--quiet", "--allow-empty", "--message", subject);
    }

    /** Runs git a minute later, and returns HEAD. */
    public String later(String... arguments) {
        pass(Duration.ofMinutes(1));
        repository.git(arguments);
        return repository.git("rev-parse", "HEAD");
    }
}
