package rekal.search.digest;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import rekal.capture.ledger.StoredNote;
import rekal.search.quote.Candidate;
import rekal.search.quote.Feature;
import rekal.search.quote.FeatureVector;
import rekal.search.quote.Ranker;
import rekal.search.quote.Threshold;
import rekal.search.standing.Claim;
import rekal.search.statement.TextTerms;

/**
 * Ranks a digest's notes. A writer weighs each note within one call, so a page of many calls weighs them again: by how much of
 * the work their call was, and by how much the other calls say of the same matter.
 */
final class NoteRanking {
    private NoteRanking() {}

    /** All the notes of a digest, as those of one piece of work. */
    static List<Candidate<Said>> of(Digester digester) {
        List<Candidate<Said>> notes = digester.ranges().stream()
                .flatMap(range -> range.notes().stream().map(point -> Said.ofNote(range, point, digester.splitter())))
                .toList();
        return notes.isEmpty() ? notes : of(notes, digester.subject(), _ -> false);
    }

    /**
     * @param notes those of one piece of work, at least one
     * @param hasAHeading tests whether a note stands below a heading that tells its goal
     */
    static List<Candidate<Said>> of(List<Candidate<Said>> notes, String title, Predicate<Point> hasAHeading) {
        Map<UUID, FeatureVector> calls = callsOf(notes);
        UUID mainCall = Collections.max(
                        calls.entrySet(), Comparator.comparingDouble(call -> Ranker.NOTES.score(call.getValue())))
                .getKey();
        CosineSimilarity similarity =
                new CosineSimilarity(notes.stream().map(Candidate::quote).toList());
        Set<String> subject = TextTerms.of(title);
        List<Candidate<Said>> ranked = new ArrayList<>();
        for (Candidate<Said> note : notes) {
            Point point = note.detail().point();
            UUID call = stored(note).call();
            double shared = TextTerms.shared(note.quote().terms(), subject);
            FeatureVector features = requireNonNull(calls.get(call))
                    .with(Feature.WRITERS_WEIGHT, stored(note).weight())
                    .with(Feature.SIDE_GOAL, isGoal(note) && !call.equals(mainCall))
                    .with(Feature.GOAL_IN_HEADING, isGoal(note) && hasAHeading.test(point))
                    .with(Feature.ECHO, isGoal(note) ? 0 : echo(note, notes, similarity))
                    .with(Feature.COMMIT_SUBJECT, shared / (subject.size() + 1))
                    .with(Feature.REFUSAL, point.kind().claim() == Claim.REJECTION)
                    .with(Feature.OPEN_END, point.kind() == Point.Kind.OPEN);
            ranked.add(Ranker.NOTES.rerank(note, features));
        }
        return ranked;
    }

    /** How much of the work each call was, and how early. */
    private static Map<UUID, FeatureVector> callsOf(List<Candidate<Said>> notes) {
        Map<UUID, Integer> weights = new LinkedHashMap<>();
        Map<UUID, Integer> lines = new HashMap<>();
        notes.stream().sorted(Said.IN_TIME).map(NoteRanking::stored).forEach(note -> {
            weights.merge(note.call(), note.weight(), Integer::sum);
            note.lines().forEach(anchor -> lines.merge(note.call(), anchor.hashes().length, Integer::sum));
        });
        double heaviest = Collections.max(weights.values());
        double longest = lines.values().stream().reduce(1, Math::max);
        Map<UUID, FeatureVector> calls = new LinkedHashMap<>();
        weights.forEach((call, weight) -> calls.put(
                call,
                FeatureVector.NONE
                        .with(Feature.NOTES_OF_CALL, weight / heaviest)
                        .with(Feature.LINES_OF_CALL, Math.sqrt(lines.getOrDefault(call, 0) / longest))
                        .with(Feature.OPENING, 1 / Math.sqrt(calls.size() + 1))));
        return calls;
    }

    private static double echo(Candidate<Said> note, List<Candidate<Said>> notes, CosineSimilarity similarity) {
        Map<UUID, Double> byCall = new HashMap<>();
        similarity.sharingARareTerm(note.quote(), (other, cosine) -> {
            if (cosine >= Ranker.NOTES.threshold(Threshold.ECHOES)) {
                byCall.merge(stored(notes.get(other)).call(), cosine, Math::max);
            }
        });
        byCall.remove(stored(note).call());
        return Math.log1p(
                byCall.values().stream().mapToDouble(Double::doubleValue).sum());
    }

    static boolean isGoal(Candidate<Said> note) {
        return note.detail().kind() == Point.Kind.GOAL;
    }

    static StoredNote stored(Candidate<Said> note) {
        return requireNonNull(note.detail().point().note());
    }
}
