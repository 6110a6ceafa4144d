package rekal.bench.speed;

import java.io.PrintStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** Prints figures as the rows of a Markdown table. */
public final class Report {
    private final PrintStream out;
    private boolean allMet = true;

    public Report(PrintStream out) {
        this.out = out;
        out.println("| what | rekal | baseline | ratio | target | met |\n|---|---|---|---|---|---|");
    }

    public boolean allMet() {
        return allMet;
    }

    void atMost(String what, double value, String against, double baseline, String unit, double target) {
        row(
                what,
                amount(value, unit),
                against + ": " + amount(baseline, unit),
                ratio(value / baseline),
                "≤ " + ratio(target),
                value <= baseline * target);
    }

    void atLeast(String what, double value, String against, double baseline, String unit, double target) {
        row(
                what,
                amount(value, unit),
                against + ": " + amount(baseline, unit),
                ratio(value / baseline),
                "≥ " + ratio(target),
                value >= baseline * target);
    }

    void limit(String what, double value, String unit, double limit) {
        row(what, amount(value, unit), "", "", "≤ " + amount(limit, unit), value <= limit);
    }

    /** A figure with no target, or whose baseline was not given. */
    void alone(String what, double value, String unit) {
        out.println("| " + what + " | " + amount(value, unit) + " | | | | |");
    }

    private void row(String what, String value, String baseline, String ratio, String target, boolean met) {
        allMet &= met;
        out.println("| " + String.join(" | ", what, value, baseline, ratio, target, met ? "yes" : "no") + " |");
    }

    private static String amount(double value, String unit) {
        return String.format(Locale.ROOT, value < 100 ? "%.1f %s" : "%,.0f %s", value, unit);
    }

    private static String ratio(double value) {
        return new BigDecimal(value)
                .round(new MathContext(2))
                .stripTrailingZeros()
                .toPlainString();
    }
}
