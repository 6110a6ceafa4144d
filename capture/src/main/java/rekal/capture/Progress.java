package rekal.capture;

/** Hears how far a long task has come. It may be called from any thread. */
@FunctionalInterface
public interface Progress {
    Progress NONE = (_, _, _) -> {};

    /** Reports on a task, such as "Embedding". The task is over when {@code done} reaches {@code total}. */
    void report(String task, long done, long total);
}
