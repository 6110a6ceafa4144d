package rekal.index.link;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongIntHashMap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.Patch;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.session.Hashes;

/** Weighs the evidence for one commit. */
@API(status = INTERNAL)
public final class Attribution {
    /** git keeps whole seconds. */
    public static final long SECOND = 1000;

    /** An agent may write its record a little after the deed, or on a machine whose clock is ahead. */
    static final long SKEW = Duration.ofMinutes(2).toMillis();

    /** A command's result is written when its hooks, and whatever was chained to it, have run. */
    static final long COMMAND_TIME = Duration.ofMinutes(10).toMillis();

    private static final long SHORTLY = Duration.ofHours(2).toMillis();

    /** Lines alone make a link from this share of the commit, or from this weight. */
    private static final float ENOUGH_SHARE = 0.2f;

    private static final float ENOUGH_LINES = 10;
    private static final float ENOUGH_FRESH_LINES = 3;
    /** In a large commit, a few lines match those of some old edit by chance. */
    private static final float LEAST_FRESH_SHARE = 0.02f;

    private static final int SEARCHED_LINES = 20;

    /** What speaks for one family. */
    private static final class Claim {
        final Map<EditCatalog.Authored, Float> edits = new LinkedHashMap<>();
        final Map<String, EditCatalog.Authored> files = new HashMap<>();
        /** By the hash of each of its lines, what that line counts for. */
        final Map<Long, Counted> counted = new HashMap<>();

        float lines;
        float freshLines;
        LinkedCommit.@Nullable Link command;
    }

    private record Counted(float weight, boolean fresh) {}

    private record Scored(LinkedCommit.Link link, double score) {}

    private final Patch patch;
    private final Linker.Lookup lookup;
    private final boolean revert;
    private final SortedMap<Integer, Claim> claims = new TreeMap<>();
    private final Map<EditCatalog.Authored, Boolean> fresh = new HashMap<>();
    private final LongHashSet added = new LongHashSet();
    private float total;
    private @Nullable LongPredicate known;

    Attribution(Patch patch, Linker.Lookup lookup, boolean revert) {
        this.patch = patch;
        this.lookup = lookup;
        this.revert = revert;
    }

    private void weighEvidence() {
        LongIntHashMap removed = new LongIntHashMap();
        patch.files().forEach(file -> {
            file.removed().forEach(line -> removed.addTo(Hashes.text(line), 1));
            file.added().forEach(line -> added.add(Hashes.text(line)));
        });
        weighCommands();
        for (Patch.FilePatch file : patch.files()) {
            // What a revert brings back, like what a commit only moves or indents, was written for an earlier commit.
            file.added().forEach(line -> weighLine(file, line, removed.addTo(Hashes.text(line), -1) >= 0 || revert));
            weighFile(file.path());
            if (!file.oldPath().equals(file.path())) {
                weighFile(file.oldPath());
            }
        }
    }

    /** An {@code old} line was in the repository before, so only a fresh edit of this very file can claim it. */
    private void weighLine(Patch.FilePatch file, String line, boolean old) {
        float weight = LineWeights.weight(line);
        List<EditCatalog.Authored> writers = lookup.writersOf(line).stream()
                .filter(writer -> precedes(writer.edit()))
                .toList();
        long paths =
                writers.stream().map(writer -> writer.edit().path()).distinct().count();
        // A long line that was written to one file alone may have been moved from there.
        boolean mayHaveMoved = paths == 1 && weight == 1;
        List<EditCatalog.Authored> candidates = new ArrayList<>();
        for (EditCatalog.Authored writer : writers) {
            if (old ? isFreshIn(file, writer) : (mayHaveMoved || isIn(file, writer))) {
                candidates.add(writer);
            }
        }
        Optional<EditCatalog.Authored> found = nearest(likeliest(candidates), patch.authored());
        if (!old || found.isPresent()) {
            total += weight;
        }
        if (found.isPresent() && weight > 0) {
            EditCatalog.Authored writer = found.get();
            boolean sure = isFreshIn(file, writer);
            Claim claim = claimOf(writer.member());
            claim.lines += sure ? weight : weight / paths;
            claim.freshLines += sure ? weight : 0;
            claim.edits.merge(writer, weight, Float::sum);
            claim.counted.put(Hashes.text(line), new Counted(sure ? weight : weight / paths, sure));
        }
    }

    private static boolean isIn(Patch.FilePatch file, EditCatalog.Authored writer) {
        return writer.edit().path().equals(file.path()) || writer.edit().path().equals(file.oldPath());
    }

    private boolean isFreshIn(Patch.FilePatch file, EditCatalog.Authored writer) {
        return isIn(file, writer) && isFresh(writer);
    }

    /** Where sessions in two worktrees wrote the same line, the later need not be the one: the commit is nearer to the one that ran it, or whose edit it has whole. */
    private Stream<EditCatalog.Authored> likeliest(List<EditCatalog.Authored> writers) {
        if (writers.stream()
                        .filter(this::isFresh)
                        .map(writer -> writer.member().family())
                        .distinct()
                        .count()
                < 2) {
            return writers.stream();
        }
        return Stream.<Predicate<EditCatalog.Authored>>of(
                writer -> claimOf(writer.member()).command != null,
                writer -> Arrays.stream(writer.edit().lines()).allMatch(added::contains))
                .map(test -> writers.stream().filter(this::isFresh).filter(test).toList())
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(writers)
                .stream();
    }

    /** The last edit before a time, else the first after it, as after an amend. */
    public static Optional<EditCatalog.Authored> nearest(Stream<EditCatalog.Authored> edits, long time) {
        return edits.max(Comparator.<EditCatalog.Authored, Boolean>comparing(
                        authored -> authored.edit().time() < time + SECOND)
                .thenComparingLong(
                        authored -> -Math.abs(time + SECOND - authored.edit().time())));
    }

    /** An edit that seems a little late counts only if the commit has all of it: it may have rewritten the whole file since. */
    private boolean precedes(CodeChanges.Edit edit) {
        return edit.time() < patch.committed() + SECOND
                || (edit.time() < patch.committed() + SKEW
                        && Arrays.stream(edit.lines()).allMatch(added::contains));
    }

    /** Whether an edit may be in a commit that its family is linked to. */
    public static boolean precedes(CodeChanges.Edit edit, LinkedCommit commit) {
        return edit.time() < commit.committed() + SKEW;
    }

    private boolean isFresh(EditCatalog.Authored authored) {
        return fresh.computeIfAbsent(
                authored,
                _ -> !Links.isSpent(
                        authored.edit(), lookup.commitsOf(authored.member().family()), patch.authored()));
    }

    private void weighFile(String path) {
        for (EditCatalog.Authored authored : lookup.editsOf(path)) {
            if (isRecent(authored.edit(), patch.authored()) && isFresh(authored)) {
                claimOf(authored.member()).files.put(path, authored);
            }
        }
    }

    /** Whether an edit was made shortly before a commit. */
    public static boolean isRecent(CodeChanges.Edit edit, long authored) {
        return edit.time() < authored + SECOND && edit.time() > authored - SHORTLY;
    }

    private void weighCommands() {
        for (Linker.Ran ran : lookup.commandsOf(patch)) {
            CodeChanges.CommitCommand command = ran.command();
            claimOf(ran.member()).command = new LinkedCommit.Link(
                    ran.member().family(), Set.of(), 0, ran.member().number(), command.turn(), command.time());
        }
    }

    private Claim claimOf(EditCatalog.Member member) {
        return claims.computeIfAbsent(member.family(), _ -> new Claim());
    }

    /** Best first. Call it once. */
    List<LinkedCommit.Link> links() {
        weighEvidence();
        List<Scored> scored = new ArrayList<>();
        claims.forEach((family, claim) -> {
            Set<Evidence> evidence = evidence(claim);
            if (!evidence.isEmpty()) {
                double share = total == 0 ? 0 : claim.lines / total;
                double files =
                        (double) claim.files.size() / Math.max(1, patch.files().size());
                scored.add(new Scored(
                        link(family, evidence, claim), share + (claim.command == null ? 0 : 0.5) + files / 2));
            }
        });
        // Beside a session that is known to have made it, another that only edited the same files did not.
        Predicate<Scored> weak = candidate -> candidate.link().evidence().equals(Set.of(Evidence.FILES));
        if (!scored.stream().allMatch(weak)) {
            scored.removeIf(weak);
        }
        return scored.stream()
                .sorted(Comparator.comparingDouble(Scored::score)
                        .thenComparingLong(candidate -> candidate.link().time())
                        .reversed())
                .map(Scored::link)
                .toList();
    }

    private Set<Evidence> evidence(Claim claim) {
        Set<Evidence> evidence = EnumSet.noneOf(Evidence.class);
        // A bot's line, such as a new version number, is one that anybody might have written.
        if (patch.isByBot() && claim.command == null && claim.lines < Math.max(ENOUGH_LINES, total / 2)) {
            return evidence;
        }
        if (isChance(claim)) {
            return evidence;
        }
        if (claim.command != null) {
            evidence.add(Evidence.COMMAND);
        }
        if (!claim.files.isEmpty() && (claim.lines > 0 || claim.command != null || (!revert && mayHold(claim)))) {
            evidence.add(Evidence.FILES);
        }
        boolean enough =
                isEnough(claim.lines, claim.freshLines) && (!evidence.isEmpty() || isMoreThanBoilerplate(claim));
        if (claim.lines > 0 && (enough || (claim.freshLines > 0 && !evidence.isEmpty()))) {
            evidence.add(Evidence.LINES);
        }
        return evidence;
    }

    private boolean isEnough(float lines, float freshLines) {
        return (lines >= total * ENOUGH_SHARE && (freshLines > 0 || lines >= Math.min(total, 2)))
                || lines >= ENOUGH_LINES
                || freshLines >= ENOUGH_FRESH_LINES;
    }

    /** Unless a claim is most of the commit, it must be enough without the lines that the repository had already, and without repeats. */
    private boolean isMoreThanBoilerplate(Claim claim) {
        if (claim.freshLines * 2 > total || (claim.lines * 2 > total && claim.lines >= ENOUGH_LINES)) {
            return true;
        }
        known = known == null ? lookup.knownBefore(patch) : known;
        float lines = 0;
        float freshLines = 0;
        for (Map.Entry<Long, Counted> line : claim.counted.entrySet()) {
            if (!known.test(line.getKey())) {
                lines += line.getValue().weight();
                freshLines += line.getValue().fresh() ? line.getValue().weight() : 0;
            }
        }
        return lines > 0 && isEnough(lines, freshLines < total * LEAST_FRESH_SHARE ? 0 : freshLines);
    }

    /** Whether all that the commit shares with some larger edits is a short line, such as one that any loop has. */
    private boolean isChance(Claim claim) {
        return claim.command == null
                && claim.lines > 0
                && claim.lines < 1
                && claim.lines * 2 < total
                && claim.edits.keySet().stream()
                        .map(authored -> authored.edit().lines())
                        .allMatch(lines ->
                                Arrays.stream(lines).filter(added::contains).count() * 3 <= lines.length * 2L
                                        && lines.length > 2);
    }

    /** Not if the edits wrote lines, and the commit's own are all different: then they were thrown away. */
    private boolean mayHold(Claim claim) {
        return total == 0
                || claim.files.values().stream()
                        .map(EditCatalog.Authored::edit)
                        .anyMatch(edit -> edit.lines().length == 0
                                || Arrays.stream(edit.lines()).anyMatch(added::contains)
                                || isWithinALine(edit));
    }

    /** An edit may replace a few words of a line, and not every transcript has the whole line. */
    private boolean isWithinALine(CodeChanges.Edit edit) {
        return edit.lines().length == 1
                && patch.files().stream()
                        .filter(file -> file.path().equals(edit.path()))
                        .flatMap(file -> file.added().stream())
                        .limit(SEARCHED_LINES)
                        .anyMatch(line -> LineWeights.hasPart(line, edit.lines()[0]));
    }

    private static LinkedCommit.Link link(int family, Set<Evidence> evidence, Claim claim) {
        Optional<EditCatalog.Authored> edit = claim.edits.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .filter(_ -> evidence.contains(Evidence.LINES))
                .or(() -> claim.files.values().stream()
                        .max(Comparator.comparingLong(
                                authored -> authored.edit().time())));
        if (edit.isPresent()) {
            return edit.get().link(evidence, claim.lines);
        }
        LinkedCommit.Link command = requireNonNull(claim.command);
        return new LinkedCommit.Link(family, evidence, claim.lines, command.member(), command.turn(), command.time());
    }
}
