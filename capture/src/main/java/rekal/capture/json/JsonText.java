package rekal.capture.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import rekal.capture.Limit;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.core.json.JsonWriteFeature;

/** Reads and writes the text of JSON values. */
public final class JsonText {
    static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNestingDepth((int) Limit.DEPTH.most())
                    .build())
            .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
            .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
            .disable(TokenStreamFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .disable(JsonWriteFeature.ESCAPE_FORWARD_SLASHES)
            .build();

    private JsonText() {}

    /** The value in a text, or {@link Json#ABSENT} when it is not exactly one JSON value. */
    public static Json parse(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return only(bytes, 0, bytes.length);
    }

    /** The same for a range of UTF-8 bytes. */
    public static Json only(byte[] bytes, int from, int to) {
        List<Json> values = new ArrayList<>();
        try {
            return parse(bytes, from, to, Projection.ALL, false, values) && values.size() == 1
                    ? values.getFirst()
                    : Json.ABSENT;
        } catch (Limit.Exceeded _) {
            return Json.ABSENT;
        }
    }

    /**
     * Adds the records in a range of UTF-8 bytes to a list, up to the first that is malformed. A string that is longer than a turn may
     * be is cut.
     *
     * @return whether the whole range was well formed
     * @throws Limit.Exceeded if a record is too deep, or has too many values
     */
    public static boolean parse(byte[] bytes, int from, int to, Projection wanted, List<Json> values) {
        return parse(bytes, from, to, wanted, to - from > Limit.TURN.most(), values);
    }

    private static boolean parse(
            byte[] bytes, int from, int to, Projection wanted, boolean cutsTexts, List<Json> values) {
        try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), bytes, from, to - from)) {
            ValueReader reader = new ValueReader(parser, cutsTexts);
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                values.add(new Json(reader.read(token, wanted)));
            }
            return true;
        } catch (JacksonException malformed) {
            refuseIfTooDeep(malformed);
            return false;
        }
    }

    private static void refuseIfTooDeep(JacksonException failure) {
        if (failure instanceof StreamConstraintsException
                && failure.getOriginalMessage().contains("nesting depth")) {
            throw new Limit.Exceeded(Limit.DEPTH);
        }
    }

    /** The number of bytes in the array or object that a stream starts with; -1 if that is malformed. */
    public static long lengthOfFirst(InputStream input) {
        try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), input)) {
            parser.nextToken();
            parser.skipChildren();
            return parser.currentLocation().getByteOffset();
        } catch (JacksonException malformed) {
            refuseIfTooDeep(malformed);
            return -1;
        }
    }

    /** Passes the items of the array that a stream starts with, one at a time, or else its one object, until there have been enough. */
    public static void items(InputStream input, Projection wanted, Consumer<Json> action, BooleanSupplier enough)
            throws IOException {
        try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), input)) {
            if (parser.nextToken() != JsonToken.START_ARRAY) {
                action.accept(new Json(new ValueReader(parser, true).read(parser.currentToken(), wanted)));
                return;
            }
            long count = 0;
            while (!enough.getAsBoolean() && parser.nextToken() != JsonToken.END_ARRAY) {
                Limit.LINES.check(++count);
                action.accept(new Json(new ValueReader(parser, true).read(parser.currentToken(), wanted)));
            }
        } catch (JacksonException malformed) {
            throw new IOException("its JSON is malformed, or is not UTF-8", malformed);
        }
    }

    /** One line of JSON for records, maps, collections, numbers and booleans; anything else is written as its string. */
    public static String write(@Nullable Object value) {
        StringWriter text = new StringWriter();
        try (JsonGenerator generator = FACTORY.createGenerator(ObjectWriteContext.empty(), text)) {
            write(value, generator, new RecordFields());
        }
        return text.toString();
    }

    private static void write(@Nullable Object value, JsonGenerator generator, RecordFields records) {
        switch (value) {
            case null -> generator.writeNull();
            case Json json -> write(json.value(), generator, records);
            case Boolean flag -> generator.writeBoolean(flag);
            case Number number when Double.isFinite(number.doubleValue()) -> generator.writeNumber(number.toString());
            case Map<?, ?> object -> {
                generator.writeStartObject();
                for (Map.Entry<?, ?> field : object.entrySet()) {
                    generator.writeName(String.valueOf(field.getKey()));
                    write(field.getValue(), generator, records);
                }
                generator.writeEndObject();
            }
            case Record record -> write(records.of(record), generator, records);
            case Collection<?> array -> {
                generator.writeStartArray();
                for (Object item : array) {
                    write(item, generator, records);
                }
                generator.writeEndArray();
            }
            default -> generator.writeString(value.toString());
        }
    }
}
