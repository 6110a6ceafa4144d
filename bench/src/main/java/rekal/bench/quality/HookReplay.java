package rekal.bench.quality;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import rekal.bench.corpus.Questions;
import rekal.bench.corpus.RecordedCalls;
import rekal.bench.measure.Driver;
import rekal.bench.measure.ResultTable;
import rekal.bench.measure.Samples;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;
import rekal.capture.text.Tokens;

/**
 * Gives the hook each recorded failure and edit, with only the sessions in the ledger that had ended before its own began. What it says
 * goes to {@code said.jsonl} in the corpus's folder, for reading.
 */
public record HookReplay(Driver driver, ResultTable report) {
    private static final int EVENTS_BETWEEN_SEARCHES = 20;

    private record Answer(String session, boolean isFailure, int tokens, double millis) {}

    public void run() {
        List<RecordedCalls> sessions = driver.corpus().transcripts().stream()
                .map(RecordedCalls::of)
                .sorted(Comparator.comparing(RecordedCalls::start))
                .toList();
        sessions.forEach(session -> SafeFiles.move(session.file(), aside(session)));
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
        captureUpTo(Instant.MAX, running);
        tell(answers, searches.median());
    }

    private Path aside(RecordedCalls session) {
        return SafeFiles.createFolder(driver.corpus().folder().resolve("future"))
                .resolve(session.file().getFileName());
    }

    private void captureUpTo(Instant now, PriorityQueue<RecordedCalls> running) {
        int before = running.size();
        while (!running.isEmpty() && running.element().end().isBefore(now)) {
            RecordedCalls ended = running.remove();
            SafeFiles.move(aside(ended), ended.file());
        }
        if (running.size() < before) {
            driver.rekal("watch", "--once");
            // The worker opens the grown index here, and not in the hook that is timed.
            driver.rekal("search", "start");
        }
    }

    private Answer answer(RecordedCalls session, RecordedCalls.Event event) {
        Driver.Run run = driver.feeding(JsonText.write(event.fields()), "hook", "--agent", "claude-code");
        String said = JsonText.parse(run.output()).get("hookSpecificOutput").text("additionalContext");
        if (!said.isEmpty()) {
            SafeFiles.append(
                    driver.corpus().folder().resolve("said.jsonl"),
                    JsonText.write(Json.object("event", event.fields(), "said", said)) + "\n");
        }
        return new Answer(session.session(), event.isFailure(), Tokens.of(said.length()), run.millis());
    }

    private void tell(List<Answer> answers, double search) {
        for (boolean failures : List.of(true, false)) {
            List<Answer> some = answers.stream()
                    .filter(answer -> answer.isFailure() == failures)
                    .toList();
            report.share(
                    "the hook speaks, of " + (failures ? "failures" : "edits"),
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
                500);
        report.alone(
                "the same where it speaks at all",
                medianOf(totals.stream().filter(total -> total > 0).mapToDouble(Integer::doubleValue)),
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
