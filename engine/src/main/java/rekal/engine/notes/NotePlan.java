package rekal.engine.notes;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import rekal.capture.RekalException;
import rekal.capture.ledger.StoredSession;
import rekal.capture.text.Tokens;
import rekal.engine.core.ReadView;

/**
 * The calls that some work takes. Making a plan sends nothing.
 *
 * @param calls the newest work first, but those that have failed last, so that they hold up no other
 * @param withheld the work that may go to no writer
 */
public record NotePlan(List<Call> calls, List<Withheld> withheld) {
    /** A task, its writer, and the length of its prompt. */
    public record Call(NoteTask task, Writer writer, int tokens) {
        /** Stays the same when the commit is amended or the talk goes on, as the task's name does not. */
        UUID key() {
            return task.statements().getFirst().turnKey();
        }
    }

    /** Why a session of an agent is not sent. */
    public record Withheld(String sessionId, String source, String reason) {}

    /** For all that some scopes lack. */
    public static NotePlan of(ReadView view, List<NoteScope> scopes) {
        Set<UUID> taken = new HashSet<>();
        List<NoteTask> tasks = new ArrayList<>();
        for (NoteScope scope : scopes) {
            for (NoteTask task : new DueWork(view, scope).find()) {
                if (Collections.disjoint(taken, task.turns())) {
                    taken.addAll(task.turns());
                    tasks.add(task);
                }
            }
        }
        return ofTasks(view, tasks);
    }

    static NotePlan ofTasks(ReadView view, List<NoteTask> tasks) {
        WriterChoice choice = new WriterChoice(view);
        List<Call> calls = new ArrayList<>();
        List<Withheld> withheld = new ArrayList<>();
        Map<StoredSession, List<NoteTask>> bySession = tasks.stream()
                .collect(Collectors.groupingBy(NoteTask::session, LinkedHashMap::new, Collectors.toList()));
        int done = 0;
        for (Map.Entry<StoredSession, List<NoteTask>> own : bySession.entrySet()) {
            StoredSession session = own.getKey();
            try {
                Writer writer = choice.of(session);
                for (NoteTask task : own.getValue()) {
                    calls.add(
                            new Call(task, writer, Tokens.of(NotePrompt.of(task).length())));
                }
            } catch (RekalException refusal) {
                withheld.add(new Withheld(session.id(), session.source(), RekalException.reason(refusal)));
            }
            view.progress().report("Counting tokens", ++done, bySession.size());
        }
        WriterFailures failures = new WriterFailures(view.repository());
        calls.sort(
                Comparator.comparingInt((Call call) -> failures.attemptsAt(call).count())
                        .thenComparing(call -> call.task().time(), Comparator.reverseOrder()));
        return new NotePlan(calls, withheld);
    }

    /** Of all prompts. */
    public long tokens() {
        return calls.stream().mapToLong(Call::tokens).sum();
    }
}
