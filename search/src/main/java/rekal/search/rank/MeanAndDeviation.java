package rekal.search.rank;

/**
 * The mean and standard deviation of a signal's {@code count} values. Signals are added as z-scores, so that none
 * depends on a model's range.
 */
record MeanAndDeviation(double mean, double deviation, int count) {
    static final MeanAndDeviation NONE = new MeanAndDeviation(0, 0, 0);

    /** Summarizes {@code count} values. The array may lack those that are zero, or have more zeros. */
    static MeanAndDeviation of(float[] values, int count) {
        double sum = 0;
        double squares = 0;
        for (float value : values) {
            sum += value;
            squares += (double) value * value;
        }
        return of(sum, squares, count);
    }

    static MeanAndDeviation of(double sum, double squares, int count) {
        double mean = sum / Math.max(1, count);
        return new MeanAndDeviation(mean, Math.sqrt(Math.max(0, squares / Math.max(1, count) - mean * mean)), count);
    }

    /** Pools the values of both. */
    MeanAndDeviation plus(MeanAndDeviation other) {
        return of(mean * count + other.mean * other.count, squares() + other.squares(), count + other.count);
    }

    private double squares() {
        return (deviation * deviation + mean * mean) * count;
    }

    /** Extrapolates from a sample to all values. */
    MeanAndDeviation withCount(int all) {
        return new MeanAndDeviation(mean, deviation, all);
    }

    float standardize(float value) {
        return deviation <= 1e-6 * Math.abs(mean) ? 0 : (float) ((value - mean) / deviation);
    }
}
