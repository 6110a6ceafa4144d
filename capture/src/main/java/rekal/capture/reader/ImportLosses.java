package rekal.capture.reader;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rekal.capture.json.Json;
import rekal.capture.session.Titles;

/** Collects what an import has to leave out, so that the user can be warned of it. */
public final class ImportLosses {
    private final List<String> warnings = new ArrayList<>();
    private Position skipped = Position.START;
    private @Nullable String unreadTime;
    private boolean moreUnreadTimes;

    public void warn(String warning) {
        warnings.add(warning);
    }

    /** Parses a time, and notes the loss if it cannot be parsed. */
    public @Nullable Instant time(Json value) {
        Instant time = Fields.time(value);
        String written = Titles.cut(value.isText() ? value.text().strip() : value.toString(), 60);
        if (time == null && value.isPresent() && !written.isEmpty() && !written.equals("0")) {
            unreadTime = requireNonNullElse(unreadTime, written);
            moreUnreadTimes |= !written.equals(unreadTime);
        }
        return time;
    }

    /** Takes the counts of damaged and oversized lines from the position at which a reading ended. */
    void skipped(Position end) {
        skipped = end;
    }

    /** How many lines could not be parsed. */
    public int damaged() {
        return skipped.damaged();
    }

    /** One sentence for each loss other than the {@link #damaged} lines. */
    public List<String> warnings() {
        List<String> all = new ArrayList<>(warnings);
        all.addAll(skipped.lossesSince(new Position(0, "", Json.ABSENT, skipped.damaged(), 0), "it"));
        if (unreadTime != null) {
            all.add("the time '" + unreadTime + "'" + (moreUnreadTimes ? ", like others in it," : "")
                    + " is ambiguous or no date, and was left out. Times such as 2026-03-04 10:15 are kept");
        }
        return all;
    }
}
