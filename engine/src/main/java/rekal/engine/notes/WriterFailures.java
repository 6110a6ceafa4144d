package rekal.engine.notes;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import rekal.capture.git.Repository;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/**
 * The calls that failed, and when the worker may try again. Changed only under {@link Store.Lock#NOTES}.
 *
 * <p>A failure may be the task's or the writer's. So a task rests longer after each attempt, and is given up in the end. A writer that
 * keeps failing rests too, but only failures of new tasks hold new tasks up. A change to the writer's settings clears it all.
 */
final class WriterFailures {
    private static final int MOST_ATTEMPTS = 6;
    private static final Duration FIRST_PAUSE = Duration.ofMinutes(1);
    private static final int GROWTH = 5;

    /** A writer's pause grows no further than this one's, which is about two hours. */
    private static final int LONGEST_STREAK = 4;

    /** Those of one task. One that was cut off counts, and leaves the rest as it was. Times are epoch milliseconds. */
    record Attempts(String sessionId, int count, long failed, String writer, String reason) {}

    /** A writer's failures since it last answered, and how many of them were a task's first. */
    private record Streak(int failures, int firstAttempts, long failed) {}

    private record Saved(long settings, Map<UUID, Attempts> tasks, Map<String, Streak> writers) {}

    private final Path file;
    private final long settings;
    private final Map<UUID, Attempts> tasks = new TreeMap<>();
    private final Map<String, Streak> writers = new TreeMap<>();

    WriterFailures(Repository repository) {
        file = Store.of(repository).writerFailures();
        settings = repository.settings().fingerprint("rekal.writer");
        Json saved = JsonText.parse(SafeFiles.read(file));
        if (saved.number("settings") == settings) {
            saved.get("tasks")
                    .fields()
                    .forEach((key, task) -> tasks.put(
                            UUID.fromString(key),
                            new Attempts(
                                    task.text("session_id"),
                                    (int) task.number("count"),
                                    task.number("failed"),
                                    task.text("writer"),
                                    task.text("reason"))));
            saved.get("writers")
                    .fields()
                    .forEach((name, streak) -> writers.put(
                            name,
                            new Streak(
                                    (int) streak.number("failures"),
                                    (int) streak.number("first_attempts"),
                                    streak.number("failed"))));
        }
    }

    /** By the {@linkplain NotePlan.Call#key key} of each task. */
    Map<UUID, Attempts> tasks() {
        return tasks;
    }

    Attempts attemptsAt(NotePlan.Call call) {
        return tasks.getOrDefault(call.key(), new Attempts(call.task().session().id(), 0, 0, "", ""));
    }

    private Streak streakOf(NotePlan.Call call) {
        return writers.getOrDefault(call.writer().name(), new Streak(0, 0, 0));
    }

    /** The earliest time for a call, in epoch milliseconds; {@link Long#MAX_VALUE} if it is given up. */
    long notBefore(NotePlan.Call call) {
        Attempts attempts = attemptsAt(call);
        if (attempts.count() >= MOST_ATTEMPTS) {
            return Long.MAX_VALUE;
        }
        Streak streak = streakOf(call);
        int inARow = attempts.count() == 0 ? streak.firstAttempts() - 1 : streak.failures();
        return Math.max(
                attempts.failed() + pauseAfter(attempts.count()),
                streak.failed() + pauseAfter(Math.min(inARow, LONGEST_STREAK)));
    }

    private static long pauseAfter(int failures) {
        return failures <= 0 ? 0 : FIRST_PAUSE.toMillis() * Math.powExact(GROWTH, failures - 1);
    }

    /** Counts the attempt now, in case this process does not outlive it. */
    void begin(NotePlan.Call call) {
        Attempts before = attemptsAt(call);
        tasks.put(
                call.key(),
                new Attempts(
                        before.sessionId(), before.count() + 1, before.failed(), before.writer(), before.reason()));
        save();
    }

    void failed(NotePlan.Call call, String reason) {
        long now = System.currentTimeMillis();
        Attempts attempts = attemptsAt(call);
        Streak streak = streakOf(call);
        String writer = call.writer().name();
        tasks.put(call.key(), new Attempts(attempts.sessionId(), attempts.count(), now, writer, reason));
        writers.put(
                writer,
                new Streak(streak.failures() + 1, streak.firstAttempts() + (attempts.count() == 1 ? 1 : 0), now));
        save();
    }

    void answered(NotePlan.Call call) {
        tasks.remove(call.key());
        writers.remove(call.writer().name());
        save();
    }

    private void save() {
        SafeFiles.replaceCache(file, JsonText.write(new Saved(settings, tasks, writers)));
    }
}
