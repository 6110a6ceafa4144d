package rekal.models.embed;

import static java.nio.charset.StandardCharsets.UTF_8;

import ai.djl.huggingface.tokenizers.jni.LibUtils;
import ai.djl.huggingface.tokenizers.jni.TokenizersLibrary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A tokenizer that cuts at a limit and never pads. Safe for many threads.
 *
 * <p>It uses DJL's native binding directly. The class above that binding reports each use to a cloud metadata address
 * unless told not to, and an environment variable can overrule the telling.
 */
final class NativeTokenizer implements AutoCloseable {
    /** Names the native library in an installed rekal, which spares DJL's unpacking and its search for CUDA. */
    private static final String LIBRARY_PROPERTY = "rekal.tokenizers.library";

    static {
        System.setProperty("ai.djl.offline", "true");
        System.setProperty("OPT_OUT_TRACKING", "true");
        System.setProperty("RUST_FLAVOR", "cpu");
        String library = System.getProperty(LIBRARY_PROPERTY);
        if (library == null) {
            LibUtils.checkStatus();
        } else {
            System.load(library);
        }
    }

    private final TokenizersLibrary library = TokenizersLibrary.LIB;
    private final long handle;

    NativeTokenizer(Path file, int maxTokens) throws IOException {
        handle = library.createTokenizerFromString(Files.readString(file));
        library.disablePadding(handle);
        library.setTruncation(handle, maxTokens, "LONGEST_FIRST", 0);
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
