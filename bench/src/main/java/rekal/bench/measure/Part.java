package rekal.bench.measure;

/** What a run can measure. */
public enum Part {
    /** The first capture and warm searches, which every other part about speed is held against. */
    WARM,
    COMMIT,
    COLD,
    EMBED,
    BACKLOG,
    TENFOLD,
    THOUSAND,
    SESSION,
    MILLION,
    /** A worker between its questions. */
    DOZE,
    /** The first backlog, against an earlier build. */
    VECTORS,
    /** The answers meanwhile. */
    EARLY,
    LINKS,
    REASONS,
    /** Entire's branch as {@code rekal import} reads it, against its staged transcripts. */
    IMPORT,
    DIGESTS,
    STANDING,
    NOTES,
    /** Commands with notes, against the same without. */
    NOTED,
    /** What a teammate learns from notes alone. */
    TEAMMATE,
    /** {@code rekal check} and the edit hook. */
    CHECK,
    HOOKS,
    /** The hooks, in the staged repositories. */
    REPLAY,
    RETRIEVAL,
    EDITOR,
    SPLIT,
    BACKGROUND,
    HISTORY,
    FLOORS,
    TRUST,
    SHARE,
    /** Syncs in a large team. */
    TEAM,
    SOAK,
    /** Commits, against an earlier build. */
    UPGRADE,
    /** The other commands, against an earlier build. */
    COMMANDS,
    /** Needs its folder. */
    MODEL,
    /** Needs its data file. */
    LOCOMO;

    public boolean isAboutSpeed() {
        return compareTo(MILLION) <= 0;
    }
}
