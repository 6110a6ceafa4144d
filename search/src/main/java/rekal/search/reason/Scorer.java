package rekal.search.reason;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apiguardian.api.API;

/** Weighs how much a text tells, for one purpose. The purposes look for the same cues, and differ in their weights. */
@API(status = INTERNAL)
public final class Scorer {
    /** What a text may show by its wording or its form. */
    enum Cue {
        REASON,
        DECISION,
        FAULT,
        NARRATION,
        PROGRESS,
        FRAGMENT,
        CODE,
        HEADING,
        CAUSE,
        OUTCOME,
        REJECTION,
        CHORE,
        HEDGE,
        PASSING_DETAIL;

        boolean isIn(String text, String heading) {
            return switch (this) {
                case REASON -> Wording.givesPurpose(text);
                case DECISION -> Wording.decides(text);
                case FAULT -> Wording.findsFault(text);
                case NARRATION -> text.length() < SHORT_REMARK && Wording.announces(text);
                case PROGRESS -> Wording.reportsProgress(text);
                case FRAGMENT -> text.length() < SHORTEST_WHOLE || text.endsWith(":") || text.startsWith("…");
                case CODE -> !Wording.readsAsProse(text);
                case HEADING -> Wording.headsAReason(heading);
                case CAUSE -> Stance.namesACause(text);
                case OUTCOME -> Stance.settles(text);
                case REJECTION -> Stance.rejects(text);
                case HEDGE -> Stance.hedges(text);
                case PASSING_DETAIL -> Stance.pointsElsewhere(text);
                case CHORE -> Stance.isAboutChores(text);
            };
        }
    }

    /** A topic, and what covering all of it is worth. */
    public record Aspect(Topic topic, double weight) {}

    private static final int SHORT_REMARK = 200;
    private static final int SHORTEST_WHOLE = 60;

    private static final Map<Cue, Double> FOR_CODE = Map.of(
            Cue.REASON,
            0.7,
            Cue.DECISION,
            0.5,
            Cue.FAULT,
            0.8,
            Cue.NARRATION,
            -0.7,
            Cue.PROGRESS,
            -1.3,
            Cue.FRAGMENT,
            -0.5,
            Cue.CODE,
            -0.6,
            Cue.HEADING,
            1.2);
    private static final Map<Cue, Double> FOR_A_QUERY =
            Map.of(Cue.NARRATION, -0.6, Cue.PROGRESS, -0.3, Cue.FRAGMENT, -0.8, Cue.CODE, -0.5);
    private static final Map<Cue, Double> FOR_A_QUERY_WHY = Map.of(
            Cue.REASON,
            0.5,
            Cue.FAULT,
            0.3,
            Cue.NARRATION,
            -0.6,
            Cue.PROGRESS,
            -0.3,
            Cue.FRAGMENT,
            -0.8,
            Cue.CODE,
            -0.5);
    private static final Map<Cue, Double> FOR_A_DIGEST = Map.of(
            Cue.REASON,
            0.4,
            Cue.FAULT,
            0.25,
            Cue.CAUSE,
            0.4,
            Cue.OUTCOME,
            0.6,
            Cue.REJECTION,
            1.3,
            Cue.CHORE,
            -1.3,
            Cue.HEADING,
            0.35,
            Cue.HEDGE,
            -0.5,
            Cue.PASSING_DETAIL,
            -0.6);
    private static final double QUERY_WORDS = 3;

    private final List<Aspect> aspects;
    private final Map<Cue, Double> cues;

    private Scorer(List<Aspect> aspects, Map<Cue, Double> cues) {
        this.aspects = aspects;
        this.cues = new EnumMap<>(cues);
    }

    /** For the reason of some code, given its line, its comment and the like. */
    public static Scorer forCode(List<Aspect> aspects) {
        return new Scorer(aspects, FOR_CODE);
    }

    public static Scorer forQuery(String query, Topic words) {
        return new Scorer(
                List.of(new Aspect(words, QUERY_WORDS)), Wording.asksWhy(query) ? FOR_A_QUERY_WHY : FOR_A_QUERY);
    }

    public static Scorer forDigest() {
        return new Scorer(List.of(), FOR_A_DIGEST);
    }

    public double weigh(Extract extract) {
        return relevance(extract.terms()) + wording(extract.text(), extract.heading());
    }

    /** The part of the weight that is quick to find. */
    public double relevance(Set<String> terms) {
        double sum = 0;
        for (Aspect aspect : aspects) {
            sum += aspect.weight() * aspect.topic().coverage(terms);
        }
        return sum;
    }

    public double wording(String text, String heading) {
        double sum = 0;
        for (Map.Entry<Cue, Double> cue : cues.entrySet()) {
            sum += cue.getKey().isIn(text, heading) ? cue.getValue() : 0;
        }
        return sum;
    }

    /** The best way to quote a turn. A turn that is all code is cut to the length. */
    public String bestOf(String turn, int length) {
        return Extracts.of(turn, length).stream()
                .max(Comparator.comparingDouble(this::weigh))
                .map(Extract::text)
                .orElseGet(() -> Snippet.of(turn, Map.of(), length).text());
    }
}
