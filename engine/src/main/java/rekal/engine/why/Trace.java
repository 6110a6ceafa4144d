package rekal.engine.why;

import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import rekal.capture.ledger.CodeChanges;
import rekal.index.link.EditCatalog;
import rekal.search.why.Anchor;
import rekal.search.why.CodeWriter;
import rekal.search.why.Explanation;
import rekal.search.why.Finding;
import rekal.search.why.Reasons;
import rekal.search.why.WhyAnswer;

/**
 * What git and the links tell of a target, before any conversation is read.
 *
 * @param outline the explanation without its sessions
 * @param made the families that made it, best first
 * @param nearby those that came close, if none did
 * @param detours by family
 * @param blank tests the number of a line
 */
record Trace(
        Explanation outline,
        List<Finding> made,
        List<Finding> nearby,
        Map<Integer, WhyAnswer.Detour> detours,
        Reasons reasons,
        IntPredicate blank) {
    /** The reasons are looked for in so many families. */
    static final int MOST_WRITERS = 3;
    /** Each further family's statements lose this much. */
    static final double RANK_COST = 0.5;

    static CodeWriter writer(
            Finding finding, EditCatalog catalog, Predicate<CodeChanges.Edit> related, boolean earlier, double cost) {
        return new CodeWriter(
                finding.link().family(),
                Anchor.of(finding, catalog, related),
                finding.commits().isEmpty() ? null : finding.commits().getFirst(),
                earlier,
                cost);
    }
}
