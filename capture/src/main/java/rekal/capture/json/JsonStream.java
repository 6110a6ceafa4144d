package rekal.capture.json;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;

/** The JSON values of a stream, one after another, in any of Unicode's encodings. For one thread. */
public final class JsonStream implements AutoCloseable {
    private static final JsonFactory FACTORY = JsonText.FACTORY
            .rebuild()
            .enable(TokenStreamFactory.Feature.CHARSET_DETECTION)
            .build();

    private final JsonParser parser;
    private int line;

    /** Closing this closes the stream. */
    public JsonStream(InputStream input) throws IOException {
        try {
            parser = FACTORY.createParser(ObjectReadContext.empty(), input);
        } catch (JacksonException cause) {
            input.close();
            throw new IOException(cause.getOriginalMessage(), cause);
        }
    }

    /** Whether some bytes start with an object whose first field has this text. */
    public static boolean opensWith(byte[] start, String field, String text) {
        try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), start)) {
            return parser.nextToken() == JsonToken.START_OBJECT
                    && field.equals(parser.nextName())
                    && text.equals(parser.nextStringValue());
        } catch (JacksonException _) {
            return false;
        }
    }

    /** Empty at the end. */
    public Optional<Json> next() throws IOException {
        try {
            JsonToken token = parser.nextToken();
            if (token == null) {
                return Optional.empty();
            }
            line = parser.currentTokenLocation().getLineNr();
            return Optional.of(new Json(new ValueReader(parser, false).read(token, Projection.ALL)));
        } catch (JacksonException cause) {
            throw cause.getCause() instanceof IOException failure
                    ? failure
                    : new IOException(
                            "line " + parser.currentLocation().getLineNr() + " is damaged or cut short", cause);
        }
    }

    /** The line in which the last value began, from 1. */
    public int line() {
        return line;
    }

    @Override
    public void close() {
        parser.close();
    }
}
