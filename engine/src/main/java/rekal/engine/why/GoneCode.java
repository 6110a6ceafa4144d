package rekal.engine.why;

import rekal.capture.git.CommitDiff;
import rekal.search.standing.Standing;
import rekal.search.standing.StandingLookup;
import rekal.search.why.CodeHistory;
import rekal.search.why.Reason;

/** Marks the reasons for a name or a file that is gone. They do not stand, even if other lines of their exchanges do. */
record GoneCode(Standing removal) {
    static GoneCode by(CommitDiff commit, StandingLookup standings) {
        return new GoneCode(standings.replacedIn(commit.sha()));
    }

    /** The reason for the removal itself stays as it is, and so does what others said. */
    Reason marked(Reason reason) {
        if (reason.standing().isDead()
                || reason.commit() == null
                || reason.commit().equals(removal.commit())) {
            return reason;
        }
        return new Reason(
                reason.text(),
                reason.kind(),
                reason.role(),
                reason.author(),
                reason.place(),
                reason.time(),
                reason.commit(),
                reason.earlier(),
                reason.highlights(),
                reason.shares(),
                removal,
                reason.note());
    }

    CodeHistory marked(CodeHistory history) {
        return new CodeHistory(history.changes().stream().map(this::marked).toList(), history.cut(), history.removal());
    }

    private CodeHistory.Change marked(CodeHistory.Change change) {
        Reason reason = change.reason();
        return new CodeHistory.Change(
                change.commit(),
                change.subject(),
                change.author(),
                change.time(),
                change.kind(),
                change.removed(),
                reason == null ? null : marked(reason));
    }
}
