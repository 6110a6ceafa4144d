package rekal.engine.why;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.engine.trace.Contribution;
import rekal.search.why.Explanation;
import rekal.search.why.NoteEvidence;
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
        List<Contribution> made,
        List<Contribution> nearby,
        Map<Integer, WhyAnswer.Detour> detours,
        WhyEvidence evidence,
        NoteEvidence code,
        IntPredicate blank) {
    /** With further families that made it, after the others. */
    Trace including(List<Contribution> more) {
        Map<Integer, Contribution> families = new LinkedHashMap<>();
        Stream.concat(made.stream(), more.stream())
                .forEach(
                        contribution -> families.putIfAbsent(contribution.link().family(), contribution));
        return new Trace(
                outlineWith(outline.subject(), families.size()),
                List.copyOf(families.values()),
                families.isEmpty() ? nearby : List.of(),
                detours,
                evidence,
                code,
                blank);
    }

    /** With a change made to the commits' messages. */
    Trace rewritten(UnaryOperator<String> change) {
        String subject = outline.subject();
        return new Trace(
                outlineWith(subject == null ? null : change.apply(subject), outline.total()),
                made,
                nearby,
                detours,
                evidence.rewritten(change),
                code,
                blank);
    }

    private Explanation outlineWith(@Nullable String subject, int total) {
        return new Explanation(
                outline.commit(),
                subject,
                outline.path(),
                outline.asked(),
                outline.explained(),
                total,
                List.of(),
                List.of());
    }
}
