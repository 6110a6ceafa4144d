package rekal.bench.check;

import java.util.Locale;

/** What rekal has to go by. */
enum Side {
    QUOTES,
    NOTES;

    String label(String what) {
        return name().toLowerCase(Locale.ROOT) + ": " + what;
    }

    double target(double withQuotes, double withNotes) {
        return this == QUOTES ? withQuotes : withNotes;
    }
}
