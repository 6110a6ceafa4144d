package rekal.capture.reader;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.Limit;
import rekal.capture.json.Json;

/**
 * How far a transcript has been read.
 *
 * @param byteSize the bytes that were seen, which may end in half a line
 * @param fileHash the SHA-256 of those bytes
 * @param cursor what the reader needs to go on; when absent, the transcript is read from the start
 * @param damaged records that could not be parsed
 * @param oversized records that were past a {@link Limit}
 */
public record Position(long byteSize, String fileHash, Json cursor, int damaged, int oversized) {
    /** The field of a cursor that names limits. */
    public static final String EXCEEDED = "exceeded";

    /** The field of a cursor that has its {@link #drift}, if there is any. */
    public static final String DRIFT = "drift";

    public static final Position START = new Position(0, "", Json.ABSENT, 0, 0);

    /** Whether the transcript has records, and hardly any that its reader knows. */
    public boolean isUnknown() {
        return new RecordCounts(cursor).isUnknown();
    }

    /** What the transcript holds that today's reader does not know. */
    public List<Drift> drift() {
        return DriftCounts.savedIn(cursor);
    }

    /** Also with the drift of a record that was put together from the transcript's, and given to another parser. */
    public Position withDriftOf(RecordParser parser, Json record) {
        DriftCounts counts = new DriftCounts(parser, cursor);
        counts.count(record);
        return counts.savedIn(this);
    }

    public Position withCursor(Json other) {
        return new Position(byteSize, fileHash, other, damaged, oversized);
    }

    /** With one more field in its cursor. */
    public Position withField(String name, Object value) {
        Map<String, Json> fields = cursor.fields();
        fields.put(name, new Json(value));
        return withCursor(new Json(fields));
    }

    /** With each text of its cursor changed. */
    public Position mapTexts(UnaryOperator<String> change) {
        return withCursor(cursor.mapTexts(change));
    }

    /** One that fits no file, so that the next reading starts anew. A reader of whole files keeps what it has counted. */
    public Position toReadAgain() {
        return new Position(0, "", cursor, damaged, oversized);
    }

    /** The limits past which records were skipped, or turns cut. */
    public Set<Limit> exceeded() {
        List<String> names = cursor.get(EXCEEDED).texts();
        return Stream.of(Limit.values())
                .filter(limit -> names.contains(limit.name()))
                .collect(Collectors.toCollection(() -> EnumSet.noneOf(Limit.class)));
    }

    /** With more limits among those that were {@link #exceeded}. */
    public Position noting(Set<Limit> limits) {
        if (limits.isEmpty()) {
            return this;
        }
        Set<Limit> all = exceeded();
        all.addAll(limits);
        return withField(EXCEEDED, all.stream().map(Limit::name).toList());
    }

    /** What has been lost of a transcript since an earlier position, each as a sentence that ends in its name. */
    public List<String> lossesSince(Position before, String name) {
        List<String> losses = new ArrayList<>();
        if (damaged > before.damaged) {
            losses.add("skipped " + (damaged - before.damaged) + " damaged record(s) in " + name);
        }
        Set<Limit> limits = exceeded();
        boolean cut = limits.remove(Limit.TURN);
        if (oversized > before.oversized || !before.exceeded().containsAll(limits)) {
            String which = limits.isEmpty() || limits.equals(Set.of(Limit.RECORD))
                    ? "longer than " + (Limit.RECORD.most() >> 20) + " MiB"
                    : limits.stream()
                            .map(Limit::description)
                            .collect(Collectors.joining(" or ", "past the limit of ", ""));
            losses.add("skipped " + Math.max(1, oversized - before.oversized) + " line(s) " + which + " in " + name);
        }
        if (cut && !before.exceeded().contains(Limit.TURN)) {
            losses.add("cut a turn at the limit of " + Limit.TURN.description() + " in " + name);
        }
        return losses;
    }
}
