package rekal.capture.redact;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.Blake3;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.store.FileMutex;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.capture.store.UserState;

/**
 * The fingerprints of forgotten secrets, on disk.
 *
 * <p>Whatever can recognise a password can also confirm a guess. So each fingerprint is masked with a key from the user's state
 * folder, and the store alone tells only a length. The store's list has those that were forgotten in it, and the user's own
 * list those of all their clones. Both are kept out of the ledger.
 *
 * <p>A list has a line {@code LENGTH NONCE MASKED} for each secret, and a line {@code key NONCE CHECK} by which a key is known to be
 * the one that masked it. Hold the store's lock to change one.
 */
public record ForgottenSecrets(Store store, Path home) {
    private static final int KEY_BYTES = 32;

    /** One secret. {@code check} is empty if release 0.1.0 wrote it, and {@link #vouch} has not run since. */
    private record Entry(int length, String nonce, long masked, String check) {
        boolean isMaskedWith(String key) {
            return isWhole(key) && (check.isEmpty() || check.equals(checkOf(key, nonce)));
        }

        Fingerprints.Print unmask(String key) {
            ByteBuffer derived = derive(key, nonce);
            return new Fingerprints.Print(length, derived.getLong() | 1, derived.getLong() ^ masked);
        }

        String lines() {
            return length + " " + nonce + " " + HexFormat.of().toHexDigits(masked) + "\n"
                    + (check.isEmpty() ? "" : "key " + nonce + " " + check + "\n");
        }
    }

    public static ForgottenSecrets of(Repository repository) {
        return new ForgottenSecrets(
                Store.of(repository), repository.environment().home());
    }

    /** Those of the store and of the users with these home folders, as far as their keys unmask them. */
    static Fingerprints fingerprints(Store store, List<Path> homes) {
        return new Fingerprints(homes.stream()
                .map(home -> new ForgottenSecrets(store, home))
                .flatMap(secrets -> secrets.lists().stream().flatMap(list -> secrets.unmasked(list).stream()))
                .distinct()
                .toList());
    }

    /** Puts a mark in place of those secrets, and changes nothing else. */
    public static UnaryOperator<String> remover(Store store, List<Path> homes) {
        Fingerprints secrets = fingerprints(store, homes);
        return text -> {
            List<Span> spans = new ArrayList<>();
            secrets.find(text, spans);
            spans.sort(Span.IN_ORDER);
            return Redactor.replace(text, spans);
        };
    }

    /** Whether the user has forgotten any secret, in this clone or another. */
    public boolean exist() {
        return lists().stream().anyMatch(Files::exists);
    }

    /** Changes whenever what is recognised may have. */
    public String stamp() {
        return lists().stream().map(Store::stamp).collect(Collectors.joining()) + Store.stamp(keyFile());
    }

    /** Why some forgotten secrets can no longer be recognised, and what to do. */
    public Optional<String> problem() {
        int lost = lost();
        if (lost == 0) {
            return Optional.empty();
        }
        return Optional.of(
                keyFile() + (Files.exists(keyFile()) ? " is not the key that masked " : " is gone, which masked ")
                        + lost
                        + " forgotten secret(s), so they are no longer kept out, and nothing is shared. Restore that file; or run 'rekal forget --text' for each again, and then 'rekal forget --lost-key'.");
    }

    /** Fails if there is a {@link #problem}. */
    public void requireRecognised() {
        problem().ifPresent(problem -> {
            throw new RekalException(problem);
        });
    }

    /** How many cannot be recognised. A line that is damaged counts as one. */
    public int lost() {
        Set<String> lost = new HashSet<>();
        for (Path list : lists()) {
            List<String> lines = SafeFiles.read(list).lines().toList();
            lines.stream()
                    .filter(line -> !line.isBlank() && !isEntry(line) && !line.startsWith("key "))
                    .forEach(lost::add);
            String key = lines.isEmpty() ? "" : key();
            entries(list).stream().filter(entry -> !entry.isMaskedWith(key)).forEach(entry -> lost.add(entry.nonce()));
        }
        return lost.size();
    }

    /** Gives up those that cannot be recognised. */
    public void dropLost() {
        try (FileMutex.Held _ = new UserState(home).lock()) {
            String key = key();
            for (Path list : lists()) {
                String kept = entries(list).stream()
                        .filter(entry -> entry.isMaskedWith(key))
                        .map(Entry::lines)
                        .collect(Collectors.joining());
                if (kept.isEmpty()) {
                    SafeFiles.delete(list);
                } else {
                    UserState.writePrivately(list, kept);
                }
            }
        }
    }

    /** Adds the check of the present key to the entries of release 0.1.0, so that a later loss of that key is noticed. */
    public void vouch() {
        if (entries(lists().getFirst()).stream().anyMatch(entry -> entry.check().isEmpty())) {
            String key = key();
            if (isWhole(key)) {
                noteKey(key);
            }
        }
    }

    private void noteKey(String key) {
        Path list = lists().getFirst();
        String checks = entries(list).stream()
                .filter(entry -> entry.check().isEmpty())
                .map(entry -> "key " + entry.nonce() + " " + checkOf(key, entry.nonce()) + "\n")
                .collect(Collectors.joining());
        if (!checks.isEmpty()) {
            SafeFiles.replace(list, SafeFiles.read(list) + checks);
        }
    }

    public void add(String secret) {
        try (FileMutex.Held _ = new UserState(home).lock()) {
            // Before a new key is made, or it would pass for the lost one.
            noteKey(key());
            if (!isWhole(key())) {
                byte[] random = new byte[KEY_BYTES];
                new SecureRandom().nextBytes(random);
                UserState.writePrivately(keyFile(), HexFormat.of().formatHex(random));
            }
            String key = key();
            String nonce = UUID.randomUUID().toString();
            ByteBuffer derived = derive(key, nonce);
            Entry entry = new Entry(
                    secret.length(),
                    nonce,
                    Fingerprints.hash(secret, secret.length(), derived.getLong() | 1) ^ derived.getLong(),
                    checkOf(key, nonce));
            for (Path list : lists()) {
                if (unmasked(list).stream().noneMatch(print -> print.isOf(secret))) {
                    UserState.writePrivately(list, SafeFiles.read(list) + entry.lines());
                }
            }
        }
    }

    /** The store's, then the user's. */
    private List<Path> lists() {
        return List.of(store.forgottenSecrets(), new UserState(home).file("forgotten"));
    }

    private Path keyFile() {
        return new UserState(home).file("key");
    }

    /** An editor may have ended its line. */
    private String key() {
        return SafeFiles.read(keyFile()).strip();
    }

    private List<Fingerprints.Print> unmasked(Path list) {
        List<Entry> entries = entries(list);
        String key = entries.isEmpty() ? "" : key();
        return entries.stream()
                .filter(entry -> entry.isMaskedWith(key))
                .map(entry -> entry.unmask(key))
                .toList();
    }

    private static List<Entry> entries(Path list) {
        List<String> lines = SafeFiles.read(list).lines().toList();
        Map<String, String> checks = new HashMap<>();
        lines.stream()
                .map(line -> line.split(" "))
                .filter(words -> words.length == 3 && words[0].equals("key"))
                .forEach(words -> checks.put(words[1], words[2]));
        return lines.stream()
                .filter(ForgottenSecrets::isEntry)
                .map(line -> line.split(" "))
                .map(words -> new Entry(
                        Integer.parseInt(words[0]),
                        words[1],
                        HexFormat.fromHexDigitsToLong(words[2]),
                        checks.getOrDefault(words[1], "")))
                .toList();
    }

    private static boolean isEntry(String line) {
        return line.matches("[1-9]\\d{0,8} \\S+ \\p{XDigit}{16}");
    }

    private static boolean isWhole(String key) {
        return key.length() == 2 * KEY_BYTES && key.chars().allMatch(HexFormat::isHexDigit);
    }

    /** Comes from other bytes of the hash than the mask does, and so tells nothing about it. */
    private static String checkOf(String key, String nonce) {
        return HexFormat.of().toHexDigits(derive(key, nonce).getLong(2 * Long.BYTES));
    }

    private static ByteBuffer derive(String key, String nonce) {
        return ByteBuffer.wrap(Blake3.hash((key + nonce).getBytes(UTF_8)));
    }
}
