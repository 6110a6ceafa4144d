package rekal.capture.reader;

import java.util.Map;
import rekal.capture.json.Json;
import rekal.capture.json.Projection;

/** Gives meaning to the records of one JSON Lines transcript, in order. */
public interface RecordParser {
    default Projection fields() {
        return Projection.ALL;
    }

    RecordCounts.Kind kindOf(Json record);

    void accept(Json record);

    /** All that a new parser needs to go on after the last record. Its strings are redacted before they are stored. */
    default Object state() {
        return Map.of();
    }
}
