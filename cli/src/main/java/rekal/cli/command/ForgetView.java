package rekal.cli.command;

import java.util.List;
import java.util.Set;
import rekal.engine.integrity.ErasurePreview;
import rekal.engine.integrity.ExpiringCopy;
import rekal.engine.integrity.Forgotten;

/** The JSON of {@code forget}. */
record ForgetView(
        int rows,
        int turns,
        Set<String> sessions,
        int notesErased,
        int notesKept,
        boolean dryRun,
        List<String> transcripts,
        List<String> snapshots,
        List<String> sharedOn,
        boolean otherClones,
        List<String> notSearched,
        List<ExpiringCopy> goneCopies) {
    static ForgetView of(Forgotten done, ErasurePreview planned, List<String> remotes, List<String> notSearched) {
        return of(done, planned, false, remotes, notSearched);
    }

    static ForgetView ofDryRun(ErasurePreview planned) {
        return of(planned.extent(), planned, true, List.of(), List.of());
    }

    private static ForgetView of(
            Forgotten done, ErasurePreview planned, boolean dryRun, List<String> remotes, List<String> notSearched) {
        return new ForgetView(
                done.rows(),
                done.turns(),
                done.sessions(),
                planned.notesErased(),
                planned.notesKept(),
                dryRun,
                done.transcripts(),
                done.snapshots(),
                remotes,
                done.othersHold(),
                notSearched,
                List.of());
    }

    ForgetView with(List<ExpiringCopy> copies) {
        return new ForgetView(
                rows,
                turns,
                sessions,
                notesErased,
                notesKept,
                dryRun,
                transcripts,
                snapshots,
                sharedOn,
                otherClones,
                notSearched,
                copies);
    }
}
