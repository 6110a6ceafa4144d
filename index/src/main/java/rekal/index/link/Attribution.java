package rekal.index.link;

import static java.util.Objects.requireNonNull;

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
import org.jspecify.annotations.Nullable;
import rekal.capture.git.Patch;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.session.Hashes;

/**
 * Decides which families made one commit. Each family gets a claim, made of the added lines that it wrote, the files
 * that it edited and the commit command that it ran. A claim that is strong enough becomes a link.
 */
public final class Attribution {
    /** git keeps whole seconds. */
    public static final long SECOND = 1000;

    /** An agent may log an edit a little after making it, or run on a machine whose clock is ahead. */
    public static final long SKEW = Duration.ofMinutes(2).toMillis();

    /**
     * A commit command is logged only after git's hooks and any chained commands have run, which may take this long.
     */
    static final long COMMAND_TIME = Duration.ofMinutes(10).toMillis();

    private static final long RECENT = Duration.ofHours(2).toMillis();

    /** Lines are enough for a link if they are this share of the commit, or reach one of the two weights below. */
    private static final float ENOUGH_SHARE = 0.2f;

    private static final float ENOUGH_LINES = 10;
    private static final float ENOUGH_FRESH_LINES = 3;
    /** Fresh lines below this share of the commit count as ordinary ones: in a large commit, a few match by chance. */
    private static final float LEAST_FRESH_SHARE = 0.02f;

    private static final int SEARCHED_LINES = 20;

    /** The evidence for one family. */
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
    private final WorkLookup lookup;
    private final boolean revert;
    private final Map<Integer, List<LinkedCommit>> earlier;
    private final KnownLines knownLines;
    private final SortedMap<Integer, Claim> claims = new TreeMap<>();
    private final Map<EditCatalog.Authored, Boolean> fresh = new HashMap<>();
    private final LongHashSet added = new LongHashSet();
    private float total;
    private @Nullable LongPredicate known;

    /** {@code earlier} has the commits that are linked so far, by family. */
    Attribution(
            Patch patch,
            boolean revert,
            WorkLookup lookup,
            Map<Integer, List<LinkedCommit>> earlier,
            KnownLines knownLines) {
        this.patch = patch;
        this.revert = revert;
        this.lookup = lookup;
        this.earlier = earlier;
        this.knownLines = knownLines;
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
        List<EditCatalog.Authored> candidates = writers.stream()
                .filter(writer -> old ? isFreshIn(file, writer) : (mayHaveMoved || isIn(file, writer)))
                .toList();
        Optional<EditCatalog.Authored> found = nearest(likeliest(candidates).stream(), patch.authored());
        if (!old || found.isPresent()) {
            total += weight;
        }
        if (found.isPresent() && weight > 0) {
            EditCatalog.Authored writer = found.get();
            boolean sure = isFreshIn(file, writer);
            Claim claim = claimOf(writer.member());
            float credit = sure ? weight : weight / paths;
            claim.lines += credit;
            claim.freshLines += sure ? weight : 0;
            claim.edits.merge(writer, weight, Float::sum);
            claim.counted.put(Hashes.text(line), new Counted(credit, sure));
        }
    }

    private static boolean isIn(Patch.FilePatch file, EditCatalog.Authored writer) {
        return writer.edit().path().equals(file.path()) || writer.edit().path().equals(file.oldPath());
    }

    private boolean isFreshIn(Patch.FilePatch file, EditCatalog.Authored writer) {
        return isIn(file, writer) && isFresh(writer);
    }

    /**
     * Narrows down the edits that wrote a line. If several families have a fresh one, as in two worktrees, the latest
     * need not be the right one. Prefer the family that ran the commit, and then an edit that the commit has in full.
     */
    private List<EditCatalog.Authored> likeliest(List<EditCatalog.Authored> writers) {
        List<EditCatalog.Authored> rivals =
                writers.stream().filter(this::isFresh).toList();
        if (rivals.stream().map(writer -> writer.member().family()).distinct().count() < 2) {
            return writers;
        }
        List<EditCatalog.Authored> committers = rivals.stream()
                .filter(writer -> claimOf(writer.member()).command != null)
                .toList();
        if (!committers.isEmpty()) {
            return committers;
        }
        List<EditCatalog.Authored> whole =
                rivals.stream().filter(writer -> addsAllOf(writer.edit())).toList();
        return whole.isEmpty() ? writers : whole;
    }

    private boolean addsAllOf(CodeChanges.Edit edit) {
        return Arrays.stream(edit.lines()).allMatch(added::contains);
    }

    /** The last edit before a time, else the first after it, as after an amend. */
    public static Optional<EditCatalog.Authored> nearest(Stream<EditCatalog.Authored> edits, long time) {
        return edits.max(Comparator.<EditCatalog.Authored, Boolean>comparing(
                        authored -> authored.edit().time() < time + SECOND)
                .thenComparingLong(
                        authored -> -Math.abs(time + SECOND - authored.edit().time())));
    }

    /**
     * Whether an edit was made before the commit. One that is logged slightly later counts only if the commit adds all
     * its lines. Otherwise it may be a later rewrite of the file, which repeats them.
     */
    private boolean precedes(CodeChanges.Edit edit) {
        return edit.time() < patch.committed() + SECOND || (edit.time() < patch.committed() + SKEW && addsAllOf(edit));
    }

    /** Whether an edit may be in a commit that its family is linked to. */
    public static boolean precedes(CodeChanges.Edit edit, LinkedCommit commit) {
        return edit.time() < commit.committed() + SKEW;
    }

    private boolean isFresh(EditCatalog.Authored authored) {
        List<LinkedCommit> commits = earlier.getOrDefault(authored.member().family(), List.of());
        return fresh.computeIfAbsent(authored, _ -> !Links.isSpent(authored.edit(), commits, patch.authored()));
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
        return edit.time() < authored + SECOND && edit.time() > authored - RECENT;
    }

    private void weighCommands() {
        for (WorkLookup.CommandRun run : lookup.commandsOf(patch)) {
            CodeChanges.CommitCommand command = run.command();
            claimOf(run.member()).command = new LinkedCommit.Link(
                    run.member().family(), Set.of(), 0, run.member().number(), command.turn(), command.time());
        }
    }

    private Claim claimOf(EditCatalog.Member member) {
        return claims.computeIfAbsent(member.family(), _ -> new Claim());
    }

    /** The commit's links, best first. Call it only once. */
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
        // Having edited the same files counts only if no family has better evidence.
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
        if (isCoincidence(claim)) {
            return evidence;
        }
        if (claim.command != null) {
            evidence.add(Evidence.COMMAND);
        }
        if (!claim.files.isEmpty()
                && (claim.lines > 0 || claim.command != null || (!revert && mayContainEdits(claim)))) {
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

    /**
     * Whether a claim is most of the commit, or is still enough without repeated lines and those that the repository
     * already had.
     */
    private boolean isMoreThanBoilerplate(Claim claim) {
        if (claim.freshLines * 2 > total || (claim.lines * 2 > total && claim.lines >= ENOUGH_LINES)) {
            return true;
        }
        known = known == null ? knownLines.before(patch) : known;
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

    /** Whether the commit has only one short line, such as {@code i++}, in common with some larger edits. */
    private boolean isCoincidence(Claim claim) {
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

    /** False if the edits wrote lines and the commit adds only other lines: then the edits were thrown away. */
    private boolean mayContainEdits(Claim claim) {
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
