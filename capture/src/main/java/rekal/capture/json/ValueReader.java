package rekal.capture.json;

import java.io.Writer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rekal.capture.Limit;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Builds values from a parser's tokens, within the limits of one record. */
final class ValueReader {
    /** Characters kept beyond a turn's limit, so that redaction sees the whole of a secret that the cut would halve. */
    private static final int OVERHANG = 16 << 10;

    /** Characters kept from the end of a long string, where a command's output tells how it ended. */
    private static final int ENDING = 64 << 10;

    private final JsonParser parser;
    private final boolean cutsTexts;
    private long values;
    private long characters;

    /** With {@code cutsTexts}, no more of a string is held than a turn can use. */
    ValueReader(JsonParser parser, boolean cutsTexts) {
        this.parser = parser;
        this.cutsTexts = cutsTexts;
    }

    @Nullable
    Object read(JsonToken token, Projection wanted) {
        Limit.VALUES.check(++values);
        return switch (token) {
            case START_OBJECT -> readObject(wanted);
            case START_ARRAY -> readArray(wanted);
            case VALUE_STRING -> cutsTexts ? readEnds() : parser.getString();
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> parser.getNumberValue();
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            default -> null;
        };
    }

    private Map<String, @Nullable Object> readObject(Projection wanted) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            JsonToken token = parser.nextToken();
            Projection field = wanted.field(name);
            if (field == null) {
                parser.skipChildren();
            } else {
                object.put(name, read(token, field));
            }
        }
        return object;
    }

    private List<@Nullable Object> readArray(Projection wanted) {
        List<@Nullable Object> array = new ArrayList<>();
        for (JsonToken token = parser.nextToken(); token != JsonToken.END_ARRAY; token = parser.nextToken()) {
            array.add(read(token, wanted));
        }
        return array;
    }

    private String readEnds() {
        StringBuilder start = new StringBuilder();
        StringBuilder end = new StringBuilder();
        parser.readString(new Writer() {
            @Override
            public void write(char[] text, int from, int length) {
                int fitting = (int) Math.min(length, Limit.TURN.most() + OVERHANG - start.length());
                start.append(text, from, fitting);
                end.append(text, from + fitting, length - fitting);
                if (end.length() > 2 * ENDING) {
                    end.delete(0, end.length() - ENDING);
                }
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        });
        start.append(end);
        characters += start.length();
        Limit.RECORD.check(characters);
        return start.toString();
    }
}
