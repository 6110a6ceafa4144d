package rekal.capture.redact;

import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import rekal.capture.session.Hashes;
import rekal.capture.store.FileMutex;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.capture.store.UserState;

/**
 * What each record lost when a user forgot it in any of their clones, as hashes. A new clone reads the transcripts
 * afresh, and an older backup has the text too; by this list neither stores or shares it.
 */
public record ForgottenRecords(Path home) {
    /**
     * What one record lost.
     *
     * @param whole whether nothing of the conversation is left in it
     * @param pieces the texts that went, where no rule that every clone has would find them again
     * @param lines the hashes of written lines that went
     */
    public record Loss(UUID key, boolean whole, Set<String> pieces, Set<Long> lines) {}

    private Path file() {
        return new UserState(home).file("forgotten-records");
    }

    /** Changes whenever the list does. */
    public String stamp() {
        return Store.stamp(file());
    }

    public void add(Collection<Loss> losses) {
        if (losses.isEmpty()) {
            return;
        }
        try (FileMutex.Held _ = new UserState(home).lock()) {
            Set<String> lines =
                    new LinkedHashSet<>(SafeFiles.read(file()).lines().toList());
            for (Loss loss : losses) {
                UUID key = loss.key();
                lines.add(ofAny(key));
                if (loss.whole()) {
                    lines.add(ofWhole(key));
                }
                for (String piece : loss.pieces()) {
                    lines.add(ofAny(key) + " " + piece.length());
                    lines.add(ofPiece(key, piece));
                }
                loss.lines().forEach(line -> lines.add(ofLine(key, line)));
            }
            UserState.writePrivately(file(), String.join("\n", lines) + "\n");
        }
    }

    private static String ofAny(UUID key) {
        return hash(key.toString());
    }

    private static String ofWhole(UUID key) {
        return hash("whole " + key);
    }

    private static String ofPiece(UUID key, String piece) {
        return hash("piece " + key + " " + piece);
    }

    private static String ofLine(UUID key, long line) {
        return hash("line " + key + " " + line);
    }

    private static String hash(String text) {
        return HexFormat.of().toHexDigits(Hashes.text(text));
    }

    /** The lists of the users with these home folders. */
    public static Known read(List<Path> homes) {
        Known known = new Known();
        homes.forEach(home ->
                SafeFiles.read(new ForgottenRecords(home).file()).lines().forEach(known::add));
        return known;
    }

    /** The list at one moment. */
    public static final class Known {
        private final Set<String> hashes = new HashSet<>();
        /** By record, longest first, so that no piece is cut short by one within it. */
        private final Map<String, Set<Integer>> pieceLengths = new HashMap<>();

        private Known() {}

        private void add(String line) {
            String[] words = line.split(" ");
            if (words.length == 2 && words[1].matches("[1-9]\\d{0,8}")) {
                pieceLengths
                        .computeIfAbsent(words[0], _ -> new TreeSet<>(Comparator.reverseOrder()))
                        .add(Integer.valueOf(words[1]));
            } else {
                hashes.add(line);
            }
        }

        public boolean isEmpty() {
            return hashes.isEmpty();
        }

        public boolean lostText(UUID key) {
            return hashes.contains(ofAny(key));
        }

        public boolean lostAll(UUID key) {
            return hashes.contains(ofWhole(key));
        }

        public boolean lostLine(UUID key, long line) {
            return hashes.contains(ofLine(key, line));
        }

        /** One of a record's texts, with a mark in place of each piece that it lost. */
        public String withoutPieces(UUID key, String text) {
            StringBuilder left = new StringBuilder(text);
            for (int length : pieceLengths.getOrDefault(ofAny(key), Set.of())) {
                for (int at = 0; at + length <= left.length(); at++) {
                    if (hashes.contains(ofPiece(key, left.substring(at, at + length)))) {
                        left.replace(at, at + length, Redactor.MARK);
                        at += Redactor.MARK.length() - 1;
                    }
                }
            }
            return left.toString();
        }
    }
}
