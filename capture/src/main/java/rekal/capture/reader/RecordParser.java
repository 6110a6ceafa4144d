package rekal.capture.reader;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import rekal.capture.json.Json;
import rekal.capture.json.Projection;

/**
 * Gives meaning to the records of one JSON Lines transcript, in order. The kinds that it reads, and those that it leaves out, are in its
 * {@link KindTable}.
 */
public interface RecordParser {
    /** One that only passes some fields of each record on, for a reading whose {@link RecordCounts} nobody looks at. */
    static RecordParser passingOn(Projection fields, Consumer<Json> records) {
        return new RecordParser() {
            @Override
            public Projection fields() {
                return fields;
            }

            @Override
            public RecordCounts.Kind kindOf(Json record) {
                return RecordCounts.Kind.BOOKKEEPING;
            }

            @Override
            public void accept(Json record) {
                records.accept(record);
            }
        };
    }

    default Projection fields() {
        return Projection.ALL;
    }

    RecordCounts.Kind kindOf(Json record);

    void accept(Json record);

    /** Of a parser that has been given a whole text: the records that it has found in it, in the terms of its table. */
    default List<Json> recordsInText() {
        return List.of();
    }

    /** All that a new parser needs to go on after the last record. Its strings are redacted before they are stored. */
    default Object state() {
        return Map.of();
    }
}
