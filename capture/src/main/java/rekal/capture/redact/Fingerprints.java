package rekal.capture.redact;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.codec.digest.Blake3;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/**
 * Recognises the secrets that were forgotten, without holding them. Whatever can recognise a password can also confirm a guess,
 * so each fingerprint is masked with a key from the user's home folder, and the store alone tells only a length.
 */
public final class Fingerprints {
    public static final Fingerprints NONE = new Fingerprints(List.of());

    private static final String KEY = ".local/state/rekal/key";
    private static final int KEY_BYTES = 32;

    /** A polynomial hash of so many characters, which can roll over a text. */
    private record Print(int length, long base, long hash) {}

    private final List<Print> prints;

    private Fingerprints(List<Print> prints) {
        this.prints = prints;
    }

    private static Path file(Store store) {
        return store.folder().resolve("forgotten");
    }

    public static boolean exist(Store store) {
        return Files.exists(file(store));
    }

    public static Optional<Path> missingKey(Store store, Path home) {
        return Optional.of(home.resolve(KEY)).filter(key -> exist(store) && !Files.exists(key));
    }

    /** Those that the keys in some home folders unmask. */
    static Fingerprints of(Store store, List<Path> homes) {
        List<Print> prints = new ArrayList<>();
        for (String line : SafeFiles.read(file(store))
                .lines()
                .filter(entry -> entry.matches("[1-9]\\d{0,8} \\S+ \\p{XDigit}{16}"))
                .toList()) {
            String[] words = line.split(" ");
            for (Path home : homes) {
                ByteBuffer derived = derive(SafeFiles.read(home.resolve(KEY)), words[1]);
                prints.add(new Print(
                        Integer.parseInt(words[0]),
                        derived.getLong() | 1,
                        derived.getLong() ^ HexFormat.fromHexDigitsToLong(words[2])));
            }
        }
        return new Fingerprints(prints);
    }

    public static void add(Store store, Path home, String secret) {
        if (of(store, List.of(home)).prints.stream()
                .anyMatch(print -> print.length() == secret.length()
                        && print.hash() == hash(secret, secret.length(), print.base()))) {
            return;
        }
        String nonce = UUID.randomUUID().toString();
        ByteBuffer derived = derive(key(home.resolve(KEY)), nonce);
        long hash = hash(secret, secret.length(), derived.getLong() | 1);
        SafeFiles.replace(
                file(store),
                SafeFiles.read(file(store)) + secret.length() + " " + nonce + " "
                        + HexFormat.of().toHexDigits(hash ^ derived.getLong()) + "\n");
    }

    private static String key(Path file) {
        if (!Files.exists(file)) {
            byte[] key = new byte[KEY_BYTES];
            new SecureRandom().nextBytes(key);
            SafeFiles.createFolder(file.resolveSibling(""));
            SafeFiles.replace(
                    file, HexFormat.of().formatHex(key).getBytes(UTF_8), PosixFilePermissions.fromString("rw-------"));
        }
        return SafeFiles.read(file);
    }

    private static ByteBuffer derive(String key, String nonce) {
        return ByteBuffer.wrap(Blake3.hash((key + nonce).getBytes(UTF_8)));
    }

    private static long hash(String text, int length, long base) {
        long hash = 0;
        for (int at = 0; at < length; at++) {
            hash = hash * base + text.charAt(at);
        }
        return hash;
    }

    void find(String text, List<Span> spans) {
        for (Print print : prints) {
            if (text.length() >= print.length()) {
                find(text, print, spans);
            }
        }
    }

    private static void find(String text, Print print, List<Span> spans) {
        long leaving = 1;
        for (int at = 0; at < print.length(); at++) {
            leaving *= print.base();
        }
        long hash = hash(text, print.length(), print.base());
        for (int end = print.length(); ; end++) {
            if (hash == print.hash()) {
                spans.add(new Span(end - print.length(), end, Redactor.MARK));
            }
            if (end == text.length()) {
                return;
            }
            hash = hash * print.base() + text.charAt(end) - leaving * text.charAt(end - print.length());
        }
    }
}
