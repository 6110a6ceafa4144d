package rekal.bench.measure;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** The measurements of one thing. */
public final class Samples {
    private final List<Double> values = new ArrayList<>();

    public static Samples of(int rounds, IntToDoubleFunction trial) {
        Samples samples = new Samples();
        IntStream.range(0, rounds).forEach(round -> samples.add(trial.applyAsDouble(round)));
        return samples;
    }

    public void add(double value) {
        values.add(value);
    }

    public double median() {
        return percentile(50);
    }

    /** Not a number if there are no measurements. */
    public double percentile(int percent) {
        if (values.isEmpty()) {
            return Double.NaN;
        }
        List<Double> sorted = values.stream().sorted().toList();
        return sorted.get(Math.max(0, Math.ceilDiv(sorted.size() * percent, 100) - 1));
    }
}
