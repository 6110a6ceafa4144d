package rekal.search.rank;

/** The mean and deviation of a signal. Scores are compared in deviations, so that none depends on a model's range. */
record Spread(double mean, double deviation) {
    /** Of {@code count} values, of which the array holds at least all that are not zero. */
    static Spread of(float[] values, int count) {
        double sum = 0;
        double squares = 0;
        for (float value : values) {
            sum += value;
            squares += (double) value * value;
        }
        double mean = sum / Math.max(1, count);
        return new Spread(mean, Math.sqrt(Math.max(0, squares / Math.max(1, count) - mean * mean)));
    }

    float standardize(float value) {
        return deviation <= 1e-6 * Math.abs(mean) ? 0 : (float) ((value - mean) / deviation);
    }
}
