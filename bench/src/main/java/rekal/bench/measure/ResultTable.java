package rekal.bench.measure;

import java.io.PrintStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/** Prints figures as the rows of a Markdown table. */
public final class ResultTable {
    private final PrintStream out;
    private final List<String> tables = new ArrayList<>();
    private boolean allMet = true;

    public ResultTable(PrintStream out) {
        this.out = out;
        out.println("| what | rekal | baseline | ratio | target | met |\n|---|---|---|---|---|---|");
    }

    /** Adds a table of another shape, which follows this one. */
    public void append(String table) {
        tables.add(table);
    }

    public void finish() {
        tables.forEach(table -> out.print("\n" + table));
    }

    public boolean allMet() {
        return allMet;
    }

    public void atMost(String what, double value, String against, double baseline, String unit, double target) {
        row(
                what,
                amount(value, unit),
                against + ": " + amount(baseline, unit),
                ratio(value / baseline),
                "≤ " + ratio(target),
                value <= baseline * target);
    }

    /** Compares the medians. */
    public void atMost(String what, InTurns taken, String against, String unit, double target) {
        atMost(what, taken.measured().median(), against, taken.baseline().median(), unit, target);
    }

    /** A ratio with no target. */
    public void compared(String what, InTurns taken, String against, String unit) {
        double value = taken.measured().median();
        double baseline = taken.baseline().median();
        out.println("| "
                + String.join(
                        " | ",
                        what,
                        amount(value, unit),
                        against + ": " + amount(baseline, unit),
                        ratio(value / baseline))
                + " | | |");
    }

    public void atLeast(String what, double value, String against, double baseline, String unit, double target) {
        row(
                what,
                amount(value, unit),
                against + ": " + amount(baseline, unit),
                ratio(value / baseline),
                "≥ " + ratio(target),
                value >= baseline * target);
    }

    public void limit(String what, double value, String unit, double limit) {
        row(what, amount(value, unit), "", "", "≤ " + amount(limit, unit), value <= limit);
    }

    public void count(String what, long count, long of, long limit) {
        row(what, count + " of " + of, "", "", "≤ " + limit, count <= limit);
    }

    /** A target of zero is none. A share of nothing meets no target. */
    public void share(String what, long count, long of, double target) {
        String value =
                of == 0 ? "0 of 0" : String.format(Locale.ROOT, "%.1f%% (%d of %d)", 100.0 * count / of, count, of);
        if (target == 0) {
            alone(what, value);
        } else {
            row(what, value, "", "", "≥ " + Math.round(100 * target) + "%", of > 0 && count >= of * target);
        }
    }

    /** A share, and then the same for the even-numbered labels, which were tuned on, and for the others. */
    public <T> void shareInHalves(
            String what, List<T> all, ToIntFunction<T> number, Predicate<T> counts, double target) {
        share(what, all.stream().filter(counts).count(), all.size(), target);
        for (int half = 0; half < 2; half++) {
            int parity = half;
            List<T> some = all.stream()
                    .filter(each -> number.applyAsInt(each) % 2 == parity)
                    .toList();
            share(
                    half == 0 ? "the half that was tuned on" : "the other half",
                    some.stream().filter(counts).count(),
                    some.size(),
                    0);
        }
    }

    /** A figure with no target, or whose baseline was not given. */
    public void alone(String what, double value, String unit) {
        alone(what, amount(value, unit));
    }

    private void alone(String what, String value) {
        out.println("| " + what + " | " + value + " | | | | |");
    }

    private void row(String what, String value, String baseline, String ratio, String target, boolean met) {
        allMet &= met;
        out.println("| " + String.join(" | ", what, value, baseline, ratio, target, met ? "yes" : "no") + " |");
    }

    /** Names the rows that follow. */
    public void heading(String what) {
        alone("**" + what + "**", "");
    }

    private static String amount(double value, String unit) {
        return String.format(Locale.ROOT, value < 100 ? "%.1f %s" : "%,.0f %s", value, unit);
    }

    private static String ratio(double value) {
        if (!Double.isFinite(value)) {
            return "";
        }
        return new BigDecimal(value)
                .round(new MathContext(2))
                .stripTrailingZeros()
                .toPlainString();
    }
}
