package rekal.capture.policy;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rekal.capture.RekalException;

/** How long talk is kept: the value of {@code rekal.keep}. Months and years are those of the calendar, in UTC. */
public record Retention(int amount, ChronoUnit unit) {
    public static final Retention FOREVER = new Retention(1, ChronoUnit.FOREVER);

    private static final Pattern PERIOD = Pattern.compile("(\\d{1,5})[ .]?(d|days?|w|weeks?|mo|months?|y|years?)");

    private static final Duration LONGEST_GRACE = Duration.ofDays(7);

    public Retention {
        if (amount < 1) {
            throw new IllegalArgumentException("a period of " + amount + " " + unit);
        }
    }

    /** Takes such as {@code 90d}, {@code 90 days}, {@code 12w}, {@code 6mo}, {@code 1y} and {@code forever}. It guesses nothing. */
    public static Retention parse(String text) {
        String word = text.strip().toLowerCase(Locale.ROOT);
        return of(word).orElseThrow(() -> new RekalException("rekal.keep is '" + text + "', " + faultOf(word)
                + ", so nothing expires. Set it to such as 90d, 12w, 6mo, 1y or forever."));
    }

    /** For a text in lower case. Empty if it is no period. */
    static Optional<Retention> of(String word) {
        if (word.equals("forever")) {
            return Optional.of(FOREVER);
        }
        Matcher period = PERIOD.matcher(word);
        if (!period.matches() || Integer.parseInt(period.group(1)) == 0) {
            return Optional.empty();
        }
        return Optional.of(new Retention(
                Integer.parseInt(period.group(1)),
                switch (period.group(2).charAt(0)) {
                    case 'd' -> ChronoUnit.DAYS;
                    case 'w' -> ChronoUnit.WEEKS;
                    case 'm' -> ChronoUnit.MONTHS;
                    default -> ChronoUnit.YEARS;
                }));
    }

    private static String faultOf(String word) {
        if (word.matches("(-\\d+|0+)[ .]?[a-z]*")) {
            return "which would keep nothing";
        }
        if (word.matches("\\d+[ .]?m")) {
            return "which could mean minutes or months";
        }
        return word.matches("\\d+") ? "which has no unit" : "which is no period";
    }

    public boolean isForever() {
        return unit == ChronoUnit.FOREVER;
    }

    /** Talk up to this moment has expired. For {@link #FOREVER} it is {@link Instant#MIN}. */
    public Instant cutoff(Instant now) {
        return isForever()
                ? Instant.MIN
                : now.atZone(ZoneOffset.UTC).minus(amount, unit).toInstant();
    }

    /** Whether it lets talk expire now that the other would keep. */
    public boolean isShorterThan(Retention other, Instant now) {
        return cutoff(now).isAfter(other.cutoff(now));
    }

    /** How long talk may be overdue before the worker expires it: a tenth of the period, and at most a week. */
    public Duration grace() {
        Duration tenth = unit.getDuration().dividedBy(10).multipliedBy(amount);
        return tenth.compareTo(LONGEST_GRACE) < 0 ? tenth : LONGEST_GRACE;
    }

    /** Such as "90 days", which {@link #parse} takes. */
    @Override
    public String toString() {
        String units = unit.name().toLowerCase(Locale.ROOT);
        return isForever() ? units : amount + " " + (amount == 1 ? units.substring(0, units.length() - 1) : units);
    }
}
