package rekal.engine.backup;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import rekal.capture.Limit;

/** Refuses a line that is longer than a record may be, before a reader of lines has gathered it. */
final class BoundedLines extends FilterInputStream {
    private long length;

    BoundedLines(InputStream input) {
        super(input);
    }

    @Override
    public int read(byte[] buffer, int offset, int most) throws IOException {
        int count = in.read(buffer, offset, most);
        for (int at = 0; at < count; at++) {
            length = buffer[offset + at] == '\n' ? 0 : length + 1;
        }
        Limit.RECORD.check(length);
        return count;
    }
}
