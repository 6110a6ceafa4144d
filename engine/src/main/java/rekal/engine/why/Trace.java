package rekal.engine.why;

import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import rekal.engine.trace.Finding;
import rekal.search.why.Explanation;
import rekal.search.why.WhyAnswer;
import rekal.search.why.WhyEvidence;

/**
 * What git and the links tell of a target, before any conversation is read.
 *
 * @param outline the explanation without its sessions
 * @param made the families that made it, best first
 * @param nearby those that came close, if none did
 * @param detours by family
 * @param blank tests whether the line of some number is blank
 */
record Trace(
        Explanation outline,
        List<Finding> made,
        List<Finding> nearby,
        Map<Integer, WhyAnswer.Detour> detours,
        WhyEvidence evidence,
        IntPredicate blank) {}
