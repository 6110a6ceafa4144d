package rekal.engine.notes;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import rekal.capture.json.Json;
import rekal.capture.ledger.Checkpoint;
import rekal.engine.core.ReadView;

/**
 * The time that a yes to notes covers.
 *
 * @param gaps the times since then in which notes may have been off
 */
record ConsentPeriod(Instant since, List<Gap> gaps) {
    record Gap(Instant from, Instant to) {
        boolean has(Instant time) {
            return time.isAfter(from) && time.isBefore(to);
        }
    }

    static ConsentPeriod of(Json saved) {
        return new ConsentPeriod(
                Instant.parse(saved.text("since")),
                saved.get("gaps").items().stream()
                        .map(gap -> new Gap(Instant.parse(gap.text("from")), Instant.parse(gap.text("to"))))
                        .toList());
    }

    ConsentPeriod without(Gap gap) {
        return new ConsentPeriod(
                since, Stream.concat(gaps.stream(), Stream.of(gap)).toList());
    }

    /** A little more than is covered, since git's times are whole seconds. */
    NoteScope scope() {
        return NoteScope.since(since.truncatedTo(ChronoUnit.SECONDS));
    }

    /** For a task of the {@link #scope}. A commit's conversation may have begun earlier, and other talk may not. */
    boolean covers(NoteTask task, ReadView view) {
        if (task.changes().isEmpty()) {
            return !task.ended().isBefore(since)
                    && task.statements().stream()
                            .flatMap(statement -> Stream.ofNullable(statement.time()))
                            .noneMatch(this::isInAGap);
        }
        Instant committed = task.time().isBefore(since) || isInAGap(task.time())
                ? exactTimeOf(task.changes().getLast(), view)
                : task.time();
        return !committed.isBefore(since) && !isInAGap(committed);
    }

    /** The hook's time, if that is within the commit's second. Else the end of that second. */
    private static Instant exactTimeOf(NoteTask.Change change, ReadView view) {
        Instant end = change.time().plusSeconds(1);
        return view.ledger(ledger -> Checkpoint.firstTimeOf(ledger, change.commit()))
                .filter(end::isAfter)
                .orElse(end);
    }

    private boolean isInAGap(Instant time) {
        return gaps.stream().anyMatch(gap -> gap.has(time));
    }
}
