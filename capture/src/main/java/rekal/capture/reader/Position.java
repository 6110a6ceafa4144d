package rekal.capture.reader;

import rekal.capture.json.Json;

/**
 * How far a transcript has been read.
 *
 * @param byteSize the bytes that were seen, which may end in half a line
 * @param fileHash the SHA-256 of those bytes
 * @param cursor what the reader needs to go on; when absent, the transcript is read from the start
 * @param damaged records that could not be parsed
 * @param oversized lines that were too long to read
 */
public record Position(long byteSize, String fileHash, Json cursor, int damaged, int oversized) {
    public static final Position START = new Position(0, "", Json.ABSENT, 0, 0);

    /** Whether the transcript has records, and hardly any that its reader knows. */
    public boolean isUnknown() {
        return new Tally(cursor).isUnknown();
    }

    public Position withCursor(Json other) {
        return new Position(byteSize, fileHash, other, damaged, oversized);
    }
}
