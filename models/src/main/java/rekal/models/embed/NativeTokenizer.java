package rekal.models.embed;

import static java.nio.charset.StandardCharsets.UTF_8;

import ai.djl.huggingface.tokenizers.jni.TokenizersLibrary;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A tokenizer that cuts at a limit and never pads. Safe for many threads.
 *
 * <p>It uses only DJL's native binding, and loads the library itself. DJL's tokenizer class reports each use to a cloud metadata
 * address, and its loader downloads a library where it finds a GPU. Only properties of the whole JVM could switch those off.
 */
final class NativeTokenizer implements AutoCloseable {
    private static final String LIBRARY = "tokenizers";

    static {
        loadLibrary();
    }

    private final TokenizersLibrary library = TokenizersLibrary.LIB;
    private final long handle;

    NativeTokenizer(Path file, int maxTokens) throws IOException {
        handle = library.createTokenizerFromString(Files.readString(file));
        library.disablePadding(handle);
        library.setTruncation(handle, maxTokens, "LONGEST_FIRST", 0);
    }

    /** An installed rekal has the library on its library path. A program that embeds rekal has it in DJL's jar. */
    private static void loadLibrary() {
        String file = System.mapLibraryName(LIBRARY);
        String system = System.getProperty("os.name").startsWith("Mac") ? "osx" : "linux";
        String processor = System.getProperty("os.arch").replace("amd64", "x86_64");
        try (InputStream packed = TokenizersLibrary.class.getResourceAsStream(
                "/native/lib/" + system + "-" + processor + "/cpu/" + file)) {
            if (packed == null) {
                System.loadLibrary(LIBRARY);
            } else {
                unpackAndLoad(packed, file);
            }
        } catch (IOException cause) {
            throw new LinkageError("cannot unpack " + file + ": " + cause.getMessage(), cause);
        }
    }

    private static void unpackAndLoad(InputStream packed, String name) throws IOException {
        Path unpacked = Files.createTempFile("rekal-", name).toAbsolutePath();
        try {
            try (OutputStream out = Files.newOutputStream(unpacked)) {
                packed.transferTo(out);
            }
            System.load(unpacked.toString());
        } finally {
            // A loaded library no longer needs its file.
            Files.delete(unpacked);
        }
    }

    long[] encode(String text) {
        // The round trip replaces half a surrogate pair, which the native side cannot decode.
        long encoding = library.encode(handle, new String(text.getBytes(UTF_8), UTF_8).replace('\0', ' '), true);
        try {
            return library.getTokenIds(encoding);
        } finally {
            library.deleteEncoding(encoding);
        }
    }

    @Override
    public void close() {
        library.deleteTokenizer(handle);
    }
}
