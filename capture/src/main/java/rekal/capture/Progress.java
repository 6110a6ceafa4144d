package rekal.capture;

import static org.apiguardian.api.API.Status.STABLE;

import org.apiguardian.api.API;

/** Hears how far a long task has come. It may be called from any thread. */
@FunctionalInterface
@API(status = STABLE)
public interface Progress {
    Progress NONE = (_, _, _) -> {};

    /** Reports on a task, such as "Embedding". The task is over when {@code done} reaches {@code total}. */
    void report(String task, long done, long total);
}
