package rekal.search.rank;

import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;
import rekal.index.passage.Packer;
import rekal.search.query.DateHint;

/** The parts of each session's score that do not come from its best passages. */
final class SessionSignals {
    private static final float WHOLE_WEIGHT = 0.4f;
    private static final float TITLE_WEIGHT = 0.15f;

    /**
     * A long session has a high best passage by chance, so the logarithm of its length is subtracted with this weight.
     */
    private static final float LENGTH_WEIGHT = 0.5f;

    private static final float DATE_WEIGHT = 5;

    /**
     * People talk about things after they happen, so the date signal decays more slowly after the date than before it.
     */
    private static final double DECAY_BEFORE = Duration.ofDays(1).toMillis();

    private static final double DECAY_AFTER = Duration.ofDays(5).toMillis();

    private final Map<Signal, float[]> shares = new EnumMap<>(Signal.class);
    private final float[] sums;

    SessionSignals(Scope scope, @Nullable KeywordScores keywords, @Nullable DateHint date, ScoreNorms norms) {
        sums = new float[scope.groupCount()];
        long[] lengths = scope.groupLengths();

        if (keywords != null) {
            addStandardized(Signal.SESSION, WHOLE_WEIGHT, keywords.groups(), norms.sessions());
            addStandardized(Signal.TITLE, TITLE_WEIGHT, keywords.titles(), norms.titles());
        }
        double usual = norms.averageLength() + Packer.MAX_CHARACTERS;
        add(Signal.LENGTH, group -> LENGTH_WEIGHT * Math.log(usual / (lengths[group] + Packer.MAX_CHARACTERS)));
        if (date != null) {
            double[] distances = distances(scope, date);
            add(Signal.DATE, group -> DATE_WEIGHT * Math.exp(-distances[group]));
        }
    }

    private void addStandardized(Signal signal, float weight, float[] values, MeanAndDeviation distribution) {
        add(signal, group -> weight * distribution.standardize(values[group]));
    }

    private void add(Signal signal, IntToDoubleFunction share) {
        float[] values = new float[sums.length];
        for (int group = 0; group < values.length; group++) {
            values[group] = (float) share.applyAsDouble(group);
            sums[group] += values[group];
        }
        shares.put(signal, values);
    }

    /** How far each session's nearest passage is from the named days, in units of the decay time. */
    private static double[] distances(Scope scope, DateHint date) {

        double[] distances = new double[scope.groupCount()];
        Arrays.fill(distances, Double.POSITIVE_INFINITY);
        for (long[] span : scope.spansOf(date)) {
            scope.forEach((segment, doc, _) -> {
                int group = scope.group(segment.session(doc));
                double distance = Math.max(
                        (span[0] - segment.last(doc)) / DECAY_BEFORE, (segment.first(doc) - span[1]) / DECAY_AFTER);
                distances[group] = Math.min(distances[group], Math.max(0, distance));
            });
        }
        return distances;
    }

    float sum(int group) {
        return sums[group];
    }

    void explain(int group, Map<Signal, Double> into) {
        shares.forEach((signal, values) -> into.put(signal, (double) values[group]));
    }
}
