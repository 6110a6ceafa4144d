package rekal.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import rekal.capture.json.Json;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

/** Agents and people at work in a repository, on one clock that transcripts and commits share. */
abstract class Workshop extends InRepository {
    static final String RETRY = """
            final class Retry {
                static final int MAX_ATTEMPTS = 12;
                static final Duration MAX_DELAY = Duration.ofMinutes(10);

                static Duration nextDelay(int attempt) {
                    long ceiling = Math.min(MAX_DELAY.toMillis(), 1000L << attempt);
                    return Duration.ofMillis(random.nextLong(ceiling));
                }
            }
            """;
    static final String CACHE = """
            final class AccountCache {
                static final Duration LIFETIME = Duration.ofSeconds(30);

                static boolean isFresh(Instant loadedAt, Instant now) {
                    return loadedAt.plus(LIFETIME).isAfter(now);
                }
            }
            """;

    Instant now = Instant.parse("2026-02-01T10:00:00Z");

    @BeforeEach
    void makeTheFirstCommit() {
        type("README", "A repository in which agents and people work.\n");
        commit("Begin");
    }

    /** Lets a minute pass, and has the session speak then. */
    ClaudeTranscript next(ClaudeTranscript session) {
        pass(Duration.ofMinutes(1));
        session.time = now;
        return session;
    }

    void pass(Duration time) {
        now = now.plus(time);
        repository.variables.put("GIT_AUTHOR_DATE", now.toString());
        repository.variables.put("GIT_COMMITTER_DATE", now.toString());
    }

    /** A new session that is asked for a file, and writes it. */
    ClaudeTranscript agentWrites(String file, String text) {
        return writes(next(repository.claude()).human("Please write the class in " + file), file, text);
    }

    ClaudeTranscript writes(ClaudeTranscript session, String file, String text) {
        return next(session).edit(type(file, text), text);
    }

    Path type(String file, String text) {
        return Sandbox.write(repository.folder.resolve(file), text);
    }

    /** Commits the given files, or all. */
    String commit(String subject, String... files) {
        repository.git(
                Stream.concat(Stream.of("add", "--all", "--"), Stream.of(files)).toArray(String[]::new));
        return later("commit", "--quiet", "--allow-empty", "--message", subject);
    }

    /** Runs git a minute later, and returns HEAD. */
    String later(String... arguments) {
        pass(Duration.ofMinutes(1));
        repository.git(arguments);
        return repository.git("rev-parse", "HEAD");
    }

    /** Captures, and returns the native ids of the sessions behind a target. */
    List<String> why(String target) {
        return sources(target).stream()
                .map(session -> session.text("native_id"))
                .toList();
    }

    List<Json> sources(String target) {
        repository.checkpoint();
        return repository.json("why", target).get("sessions").items();
    }
}
