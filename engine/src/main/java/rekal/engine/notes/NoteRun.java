package rekal.engine.notes;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import rekal.engine.core.ReadView;

/** Makes the calls of a plan that the user has asked for, at once and whatever the budget. Each keeps its notes as it ends. */
public final class NoteRun {
    /** A writer that fails so often in a row gets no more calls. */
    private static final int MOST_FAILURES = 3;

    /**
     * What a run did.
     *
     * @param calls how many were answered, with so many {@code notes} kept and {@code dropped}
     * @param failures the reason for each call that failed
     * @param left how many of the plan's calls are still due
     */
    public record Result(int calls, int notes, int dropped, List<String> failures, int left) {}

    private final ReadView view;
    private final NotePlan plan;
    private final NoteSender sender;
    private long tokensDone;

    public NoteRun(ReadView view, NotePlan plan) {
        this.view = view;
        this.plan = plan;
        sender = new NoteSender(view.repository(), this::report);
    }

    /** {@code onFailure} hears each reason at once. Throws a {@link CancellationException} after {@link #cancel}. */
    public Result run(Consumer<String> onFailure) {
        List<NoteSender.Outcome.Kept> kept = new ArrayList<>();
        List<String> failures = new ArrayList<>();
        Map<String, Integer> inARow = new HashMap<>();
        int skipped = 0;
        for (NotePlan.Call call : plan.calls()) {
            String writer = call.writer().name();
            if (inARow.getOrDefault(writer, 0) >= MOST_FAILURES) {
                skipped++;
            } else {
                NoteSender.Outcome outcome = sender.send(view, call, Long.MAX_VALUE);
                if (outcome instanceof NoteSender.Outcome.Kept notes) {
                    kept.add(notes);
                    inARow.remove(writer);
                } else if (outcome instanceof NoteSender.Outcome.Failed(String reason)) {
                    failures.add(reason);
                    inARow.merge(writer, 1, Integer::sum);
                    onFailure.accept(reason);
                }
            }
            tokensDone += call.tokens();
            report();
        }
        return new Result(
                kept.size(),
                kept.stream().mapToInt(NoteSender.Outcome.Kept::notes).sum(),
                kept.stream().mapToInt(NoteSender.Outcome.Kept::dropped).sum(),
                failures,
                failures.size() + skipped);
    }

    private void report() {
        view.progress().report("Writing notes", tokensDone, plan.tokens());
    }

    /** For any thread. */
    public void cancel() {
        sender.cancel();
    }
}
