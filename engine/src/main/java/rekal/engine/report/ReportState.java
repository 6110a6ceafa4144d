package rekal.engine.report;

/**
 * How far a subject's report has come.
 *
 * @param lastSha with {@code lastAnalyzed}, empty before the first run
 * @param newCommits how many the next run will read
 * @param rewritten whether HEAD no longer reaches {@code lastSha}
 */
public record ReportState(
        String subject, State state, String lastSha, String lastAnalyzed, int newCommits, boolean rewritten) {
    /** What the next run has to do. */
    public enum State {
        /** There is no report, or the history that it was made from was rewritten. */
        FRESH,
        CURRENT,
        INCREMENTAL
    }
}
