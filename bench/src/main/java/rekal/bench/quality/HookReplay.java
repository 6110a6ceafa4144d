package rekal.bench.quality;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import rekal.bench.corpus.Questions;
import rekal.bench.corpus.RecordedCalls;
import rekal.bench.measure.Driver;
import rekal.bench.measure.ResultTable;
import rekal.bench.measure.Samples;
import rekal.capture.git.Git;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;
import rekal.capture.text.Tokens;
import rekal.testkit.Sandbox;

/**
 * Gives the hook each recorded failure, edit and write, with only the sessions in the ledger that had ended before its own began, and the
 * main branch as it was then. What it says goes to {@code said.jsonl} in the corpus's folder, for reading.
 */
public record HookReplay(Driver driver, ResultTable report) {
    private static final int EVENTS_BETWEEN_SEARCHES = 20;

    private record Answer(String session, RecordedCalls.Kind kind, int tokens, double millis) {}

    public void run() {
        List<RecordedCalls> sessions = driver.corpus().transcripts().stream()
                .map(RecordedCalls::of)
                .sorted(Comparator.comparing(RecordedCalls::start))
                .toList();
        sessions.forEach(session -> SafeFiles.move(session.file(), aside(session)));
        String head =
                driver.corpus().git().require("rev-parse", "HEAD").output().strip();
        driver.corpus().cutHistoryAt(lastCommitBefore(sessions.getFirst().start(), head));
        driver.set("rekal.model", "none");
        driver.rekal("init");
        driver.warm();
        PriorityQueue<RecordedCalls> running = new PriorityQueue<>(Comparator.comparing(RecordedCalls::end));
        Set<String> given = new HashSet<>();
        List<Answer> answers = new ArrayList<>();
        Samples searches = new Samples();
        List<String> questions = Questions.texts();
        for (RecordedCalls session : sessions) {
            List<RecordedCalls.Event> events = session.events().stream()
                    .filter(event -> given.add(event.id()))
                    .toList();
            if (!events.isEmpty()) {
                driver.corpus().moveTo(lastCommitBefore(session.start(), head));
                captureUpTo(session.start(), running);
            }
            for (RecordedCalls.Event event : events) {
                answers.add(answer(session, event));
                if (answers.size() % EVENTS_BETWEEN_SEARCHES == 0) {
                    searches.add(driver.rekal(
                                    "search",
                                    "--",
                                    questions.get(answers.size() / EVENTS_BETWEEN_SEARCHES % questions.size()))
                            .millis());
                }
            }
            running.add(session);
        }
        driver.corpus().moveTo(head);
        captureUpTo(Instant.MAX, running);
        tell(answers, searches.median());
    }

    /** The first commit, for a time before it. */
    private String lastCommitBefore(Instant time, String head) {
        Git git = driver.corpus().git();
        List<String> earlier = git.require(
                        "rev-list", "-1", "--first-parent", "--before=" + time.truncatedTo(ChronoUnit.SECONDS), head)
                .lines();
        return earlier.isEmpty()
                ? git.require("rev-list", "--first-parent", head).lines().getLast()
                : earlier.getFirst();
    }

    private Path aside(RecordedCalls session) {
        return SafeFiles.createFolder(driver.corpus().folder().resolve("future"))
                .resolve(session.file().getFileName());
    }

    private void captureUpTo(Instant now, PriorityQueue<RecordedCalls> running) {
        while (!running.isEmpty() && running.element().end().isBefore(now)) {
            RecordedCalls ended = running.remove();
            SafeFiles.move(aside(ended), ended.file());
        }
        driver.rekal("watch", "--once");
        // The worker opens the grown index here, and not in the hook that is timed.
        driver.rekal("search", "start");
    }

    /** The hook reads the file, so that must hold what the agent found there. The next session's checkout undoes this. */
    private void restoreFile(RecordedCalls session, RecordedCalls.Event event) {
        String original = session.originals().get(event.id());
        Path repository = driver.corpus().repository();
        Path file = Path.of(new Json(event.fields()).get("tool_input").text("file_path"))
                .normalize();
        boolean isInside = file.startsWith(repository)
                && !file.startsWith(repository.resolve(".git"))
                && Stream.iterate(file, path -> !repository.equals(path), Path::getParent)
                        .noneMatch(Files::isSymbolicLink);
        if (original != null && isInside) {
            Sandbox.write(file, original);
        }
    }

    private Answer answer(RecordedCalls session, RecordedCalls.Event event) {
        restoreFile(session, event);
        Driver.Run run = driver.hook(event.fields());
        String said = run.output();
        if (!said.isEmpty()) {
            SafeFiles.append(
                    driver.corpus().folder().resolve("said.jsonl"),
                    JsonText.write(Json.object("event", event.fields(), "said", said)) + "\n");
        }
        return new Answer(session.session(), event.kind(), Tokens.of(said.length()), run.millis());
    }

    private void tell(List<Answer> answers, double search) {
        for (RecordedCalls.Kind kind : RecordedCalls.Kind.values()) {
            List<Answer> some =
                    answers.stream().filter(answer -> answer.kind() == kind).toList();
            report.share(
                    "the hook speaks, of " + kind.name().toLowerCase(Locale.ROOT) + "s",
                    some.stream().filter(answer -> answer.tokens() > 0).count(),
                    some.size(),
                    0);
        }
        Collection<Integer> totals = answers.stream()
                .collect(Collectors.groupingBy(Answer::session, Collectors.summingInt(Answer::tokens)))
                .values();
        report.limit(
                "its words for a session with edits or failures, median",
                medianOf(totals.stream().mapToDouble(Integer::doubleValue)),
                "tokens",
                300);
        report.alone(
                "the same where it speaks at all",
                medianOf(totals.stream().filter(total -> total > 0).mapToDouble(Integer::doubleValue)),
                "tokens");
        report.alone(
                "the same in the session that is told most",
                totals.stream().mapToInt(Integer::intValue).max().orElse(0),
                "tokens");
        report.limit(
                "its longest message",
                answers.stream().mapToInt(Answer::tokens).max().orElse(0),
                "tokens",
                150);
        report.atMost(
                "a silent hook",
                medianOf(answers.stream().filter(answer -> answer.tokens() == 0).mapToDouble(Answer::millis)),
                "a warm search with no model",
                search,
                "ms",
                1);
        report.atMost(
                "a hook that speaks",
                medianOf(answers.stream().filter(answer -> answer.tokens() > 0).mapToDouble(Answer::millis)),
                "the same",
                search,
                "ms",
                2);
    }

    private static double medianOf(DoubleStream values) {
        Samples samples = new Samples();
        values.forEach(samples::add);
        return samples.median();
    }
}
