package rekal.search.report;

import static java.util.Objects.requireNonNullElse;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rekal.capture.git.Patch;
import rekal.capture.json.Json;
import rekal.capture.session.Hashes;
import rekal.index.link.LineWeights;

/**
 * What a report keeps of a commit. No setting of rekal's and no later session makes it stale.
 *
 * @param partial whether the clone lacked its files, so that its lines are unknown
 * @param basis a hash of how git showed the commit; see {@link ProfileUpdater}
 */
public record CommitRecord(
        String sha, Instant authored, boolean revert, boolean partial, int basis, List<Change> files) {
    /** The basis of a record that names none. */
    static final int UNKNOWN = -1;

    private static final Pattern FIX = Pattern.compile("(?i)\\b(?:hot|bug)?fix(?:e[sd]|ing|up)?\\b");

    /** A line must weigh this much to be known again by its text. */
    private static final float DISTINCTIVE = 0.4f;

    /**
     * One file's change. A line is known by 32 bits of its hash.
     *
     * @param lines those that it adds and that are not blank
     * @param fixed the distinctive lines that it removes, if the subject speaks of a fix
     */
    public record Change(String path, String oldPath, int added, int removed, int[] lines, int[] fixed) {}

    static CommitRecord of(Patch patch) {
        boolean revert = patch.saysItReverts();
        boolean fix = !revert && FIX.matcher(patch.subject()).find();
        return new CommitRecord(
                patch.sha(),
                Instant.ofEpochMilli(patch.authored()),
                revert && !patch.files().isEmpty(),
                patch.partial(),
                UNKNOWN,
                patch.files().stream()
                        .map(file -> {
                            Set<String> kept = fix ? Set.copyOf(file.added()) : Set.of();
                            return new Change(
                                    file.path(),
                                    file.oldPath(),
                                    Math.max(0, file.insertions()),
                                    Math.max(0, file.deletions()),
                                    hashes(file.added().stream()),
                                    hashes(file.removed().stream()
                                            .filter(line -> fix
                                                    && LineWeights.weight(line) >= DISTINCTIVE
                                                    && !kept.contains(line))));
                        })
                        .toList());
    }

    CommitRecord withBasis(int newBasis) {
        return new CommitRecord(sha, authored, revert, partial, newBasis, files);
    }

    private static int[] hashes(Stream<String> lines) {
        return lines.mapToInt(line -> (int) Hashes.text(line)).toArray();
    }

    Object toJson(Instant now) {
        return Json.object(
                "type",
                "commit",
                "ts",
                now,
                "sha",
                sha,
                "authored",
                authored,
                "revert",
                revert,
                "partial",
                partial,
                "basis",
                basis,
                "files",
                files.stream()
                        .map(file -> Json.object(
                                "path",
                                file.path(),
                                "from",
                                file.oldPath().equals(file.path()) ? null : file.oldPath(),
                                "added",
                                file.added(),
                                "removed",
                                file.removed(),
                                "lines",
                                encode(file.lines()),
                                "fixed",
                                encode(file.fixed())))
                        .toList());
    }

    /** Empty for a line that is damaged. */
    static Optional<CommitRecord> of(Json json) {
        try {
            return Optional.of(new CommitRecord(
                    json.text("sha"),
                    Instant.parse(json.text("authored")),
                    json.get("revert").isTrue(),
                    json.get("partial").isTrue(),
                    json.get("basis").isPresent() ? count(json.get("basis")) : UNKNOWN,
                    json.get("files").items().stream()
                            .map(file -> new Change(
                                    file.text("path"),
                                    requireNonNullElse(file.textOrNull("from"), file.text("path")),
                                    count(file.get("added")),
                                    count(file.get("removed")),
                                    decode(file.text("lines")),
                                    decode(file.text("fixed"))))
                            .toList()));
        } catch (DateTimeParseException | IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    private static int count(Json field) {
        if (field.value() instanceof Number number) {
            return number.intValue();
        }
        throw new IllegalArgumentException("not a number");
    }

    private static String encode(int[] hashes) {
        ByteBuffer bytes = ByteBuffer.allocate(hashes.length * Integer.BYTES);
        bytes.asIntBuffer().put(hashes);
        return Base64.getEncoder().encodeToString(bytes.array());
    }

    private static int[] decode(String text) {
        byte[] bytes = Base64.getDecoder().decode(text);
        int[] hashes = new int[bytes.length / Integer.BYTES];
        ByteBuffer.wrap(bytes).asIntBuffer().get(hashes);
        return hashes;
    }
}
