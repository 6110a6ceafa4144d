package rekal.capture.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.core.json.JsonWriteFeature;

/** Reads and writes the text of JSON values. */
public final class JsonText {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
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
        boolean whole = parse(bytes, from, to, Projection.ALL, values);
        return whole && values.size() == 1 ? values.getFirst() : Json.ABSENT;
    }

    /**
     * Adds the values in a range of UTF-8 bytes to a list, up to the first that is malformed.
     *
     * @return whether the whole range was well formed
     */
    public static boolean parse(byte[] bytes, int from, int to, Projection wanted, List<Json> values) {
        try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), bytes, from, to - from)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                values.add(new Json(read(parser, token, wanted)));
            }
            return true;
        } catch (JacksonException _) {
            return false;
        }
    }

    private static @Nullable Object read(JsonParser parser, JsonToken token, Projection wanted) {
        return switch (token) {
            case START_OBJECT -> readObject(parser, wanted);
            case START_ARRAY -> readArray(parser, wanted);
            case VALUE_STRING -> parser.getString();
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> parser.getNumberValue();
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            default -> null;
        };
    }

    private static Map<String, @Nullable Object> readObject(JsonParser parser, Projection wanted) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            JsonToken token = parser.nextToken();
            Projection field = wanted.field(name);
            if (field == null) {
                parser.skipChildren();
            } else {
                object.put(name, read(parser, token, field));
            }
        }
        return object;
    }

    private static List<@Nullable Object> readArray(JsonParser parser, Projection wanted) {
        List<@Nullable Object> array = new ArrayList<>();
        for (JsonToken token = parser.nextToken(); token != JsonToken.END_ARRAY; token = parser.nextToken()) {
            array.add(read(parser, token, wanted));
        }
        return array;
    }

    /** One line of JSON for maps, collections, numbers and booleans; anything else is written as its string. */
    public static String write(@Nullable Object value) {
        StringWriter text = new StringWriter();
        try (JsonGenerator generator = FACTORY.createGenerator(ObjectWriteContext.empty(), text)) {
            write(value, generator);
        }
        return text.toString();
    }

    private static void write(@Nullable Object value, JsonGenerator generator) {
        switch (value) {
            case null -> generator.writeNull();
            case Json json -> write(json.value(), generator);
            case Boolean flag -> generator.writeBoolean(flag);
            case Number number when Double.isFinite(number.doubleValue()) -> generator.writeNumber(number.toString());
            case Map<?, ?> object -> {
                generator.writeStartObject();
                for (Map.Entry<?, ?> field : object.entrySet()) {
                    generator.writeName(String.valueOf(field.getKey()));
                    write(field.getValue(), generator);
                }
                generator.writeEndObject();
            }
            case Collection<?> array -> {
                generator.writeStartArray();
                for (Object item : array) {
                    write(item, generator);
                }
                generator.writeEndArray();
            }
            default -> generator.writeString(value.toString());
        }
    }
}
