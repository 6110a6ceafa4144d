package rekal.search.check;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.search.quote.Ranker;
import rekal.search.quote.Threshold;
import rekal.search.statement.TextTerms;
import rekal.search.why.Reason;

/** Weighs one change against what is on record. */
public record Checker(Memory memory, ChangeAnalysis change, Authors authors) {
    /** Best first, and each reason once. Those that were knowingly reversed are among them. */
    public List<Finding> findings() throws IOException {
        List<Suspect> returns = new ReturnFinder(memory, change, authors).find();
        List<Suspect> all = new ArrayList<>(returns);
        all.addAll(new RejectionFinder(memory, change, authors).find());
        // To put back what a commit replaced is also to take out what it added.
        new UndoFinder(memory, change, authors)
                .find().stream()
                        .filter(undone ->
                                returns.stream().noneMatch(back -> Objects.equals(back.commit(), undone.commit())))
                        .sorted(Comparator.comparingDouble(
                                undone -> -undone.offer().score()))
                        .forEach(all::add);
        all.addAll(new LooseEndFinder(memory, change, authors).find());
        Awareness awareness = new Awareness(memory, authors);
        List<Suspect> told = new ArrayList<>();
        List<Finding> findings = new ArrayList<>();
        for (Suspect suspect : all) {
            if (told.stream().noneMatch(earlier -> repeats(suspect, earlier))) {
                told.add(suspect);
                Optional<Reason> reversal = awareness.of(suspect);
                // A loose end that the conversation speaks of is being seen to.
                if (reversal.isEmpty() || suspect.kind() != Finding.Kind.OPEN) {
                    findings.add(suspect.asFinding(reversal.orElse(null)));
                }
            }
        }
        return withoutPartsOfDecisions(findings);
    }

    /** Who knowingly reverses a commit's work in one file does so in the others too. */
    private static List<Finding> withoutPartsOfDecisions(List<Finding> findings) {
        Set<String> reversed = findings.stream()
                .filter(finding -> finding.reversal() != null)
                .flatMap(decision -> Stream.ofNullable(decision.commit()))
                .collect(Collectors.toSet());
        return findings.stream()
                .filter(finding -> finding.reversal() != null || !reversed.contains(finding.commit()))
                .toList();
    }

    /** One finding for what a commit did to a file is enough, and one for each thing that was said. */
    private static boolean repeats(Suspect suspect, Suspect earlier) {
        boolean sameFile =
                suspect.hunk().file().path().equals(earlier.hunk().file().path());
        boolean sameWork = suspect.commit() == null
                ? suspect.code().equals(earlier.code())
                : suspect.commit().equals(earlier.commit());
        Set<String> terms = suspect.offer().quote().terms();
        return (suspect.kind() == earlier.kind() && sameFile && sameWork)
                || TextTerms.shared(terms, earlier.offer().quote().terms())
                        >= Ranker.UNDOES.threshold(Threshold.REPEATS) * terms.size();
    }
}
