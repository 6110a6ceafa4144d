package rekal.capture.reader;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStream;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.Charsets;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import rekal.capture.Limit;

/** The bytes of an import, unpacked. They can be read more than once, so that no step need hold them all. */
public interface ImportBytes {
    BufferedInputStream open() throws IOException;

    static ImportBytes of(Path file) {
        return () -> unpacked(Files.newInputStream(file));
    }

    /** A pipe can be read only once, so it is kept in memory, compressed: it is not redacted yet, and must not reach the disk. */
    static ImportBytes of(InputStream pipe) throws IOException {
        ByteArrayOutputStream kept = new ByteArrayOutputStream();
        try (InputStream input = unpacked(pipe);
                OutputStream packing = new ZstdOutputStream(kept, 1)) {
            byte[] buffer = new byte[64 << 10];
            long length = 0;
            for (int count = input.read(buffer); count >= 0; count = input.read(buffer)) {
                length += count;
                Limit.IMPORT.check(length);
                Limit.PIPE.check(kept.size());
                packing.write(buffer, 0, count);
            }
        }
        byte[] packed = kept.toByteArray();
        return () -> unpacked(new ByteArrayInputStream(packed));
    }

    /**
     * The text in UTF-8. A byte order mark tells the encoding, or else {@code encoding} does. Reading bytes that are not valid in it fails
     * with a {@link CharacterCodingException}.
     */
    default ImportBytes decoded(Charset encoding) {
        return () -> {
            BOMInputStream input = BOMInputStream.builder()
                    .setInputStream(open())
                    .setByteOrderMarks(
                            ByteOrderMark.UTF_8,
                            ByteOrderMark.UTF_16LE,
                            ByteOrderMark.UTF_16BE,
                            ByteOrderMark.UTF_32LE,
                            ByteOrderMark.UTF_32BE)
                    .get();
            Charset charset = Charsets.toCharset(input.getBOMCharsetName(), encoding);
            return new BufferedInputStream(ReaderInputStream.builder()
                    .setReader(new InputStreamReader(input, charset.newDecoder()))
                    .setCharset(UTF_8)
                    .get());
        };
    }

    /** The same text, with the replacement character for each byte that is not valid in UTF-8. */
    default ImportBytes repaired() {
        return () -> new BufferedInputStream(ReaderInputStream.builder()
                .setReader(new InputStreamReader(open(), UTF_8))
                .setCharset(UTF_8)
                .get());
    }

    /** A stream's content, decompressed if it is zstd. */
    static BufferedInputStream unpacked(InputStream input) throws IOException {
        byte[] zstd = HexFormat.of().parseHex("28b52ffd");
        BufferedInputStream bytes = new BufferedInputStream(input);
        bytes.mark(zstd.length);
        boolean compressed = Arrays.equals(bytes.readNBytes(zstd.length), zstd);
        bytes.reset();
        return compressed ? new BufferedInputStream(new ZstdInputStreamNoFinalizer(bytes)) : bytes;
    }
}
