package rekal.index.survival;

import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.IntObjectHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.CodeChanges;
import rekal.index.link.Attribution;
import rekal.index.link.EditCatalog;
import rekal.index.link.LineChanges;
import rekal.index.link.LinkedCommit;
import rekal.index.link.Links;

/** Finds the fate of each line that one family wrote, seen from one commit. */
final class EditTracer {
    /** For a line whose text is unknown. */
    private static final float USUAL_WEIGHT = 0.7f;
    /** An edit of up to so many lines may have changed only a few words of each, so that no file has its very lines. */
    private static final int FRAGMENT = 2;

    private static final int[] NO_TERMS = new int[0];

    /** One place at which a line landed. */
    private record Arrival(LandedLines.Landing landing, String path, LandedLines.Line line) {}

    /** What is known of the family's lines in one file. {@code lastWritten} has the time of each line's last edit. */
    private record FileState(
            Survival.Part part, Survival.Presence presence, ChangeLog.Trails trails, IntLongHashMap lastWritten) {}

    private final Viewpoint viewpoint;
    private final List<LinkedCommit> commits;
    private final IntObjectHashMap<List<Arrival>> arrivals = new IntObjectHashMap<>();
    /** The commits whose lines are known. */
    private final Set<String> landed = new HashSet<>();

    private final Map<String, FileState> files = new HashMap<>();

    /** The parts must have been counted. {@code commits} and {@code landings} are the family's, oldest first. */
    EditTracer(
            Viewpoint viewpoint,
            List<Survival.Part> parts,
            List<LinkedCommit> commits,
            List<LandedLines.Landing> landings) {
        this.viewpoint = viewpoint;
        this.commits = commits;
        for (Survival.Part part : parts) {
            IntLongHashMap lastWritten = new IntLongHashMap();
            for (CodeChanges.Edit edit : part.edits()) {
                Arrays.stream(edit.lines()).forEach(line -> lastWritten.put(LineChanges.idOf(line), edit.time()));
            }
            files.put(
                    part.homes().getFirst(),
                    new FileState(
                            part,
                            viewpoint.survival().presenceOf(part),
                            viewpoint.changes().follow(part),
                            lastWritten));
        }
        for (LandedLines.Landing landing : landings) {
            landed.add(landing.commit());
            landing.files().forEach((path, lines) -> {
                for (LandedLines.Line line : lines) {
                    arrivals.putIfAbsent(line.id(), new ArrayList<>(1));
                    arrivals.get(line.id()).add(new Arrival(landing, path, line));
                }
            });
        }
    }

    /** The family's edits of the repository's files, in the order of their times. */
    List<TracedEdit> trace(List<EditCatalog.Member> family) {
        return family.stream()
                .flatMap(member -> member.work().edits().stream()
                        .filter(CodeChanges.Edit::isInRepository)
                        .map(edit -> trace(member.number(), edit)))
                .sorted(Comparator.comparingLong(traced -> traced.edit().time()))
                .toList();
    }

    private TracedEdit trace(int member, CodeChanges.Edit edit) {
        Optional<LinkedCommit> spentIn = commits.stream()
                .filter(commit -> Links.isSpent(edit, List.of(commit), Long.MAX_VALUE))
                .findFirst();
        FileState file = files.get(edit.path());
        List<TracedLine> lines = file == null ? List.of() : linesOf(edit, file);
        boolean mayBeAFragment = lines.size() <= FRAGMENT
                && lines.stream().allMatch(line -> line.fate() == TracedLine.Fate.UNCOMMITTED)
                && file != null
                && spentIn.filter(commit -> isLastBefore(edit, commit, file)).isPresent();
        boolean leftOut = spentIn.filter(commit -> landed.contains(commit.sha()) && lacks(commit, edit))
                .isPresent();
        return new TracedEdit(member, edit, spentIn.isPresent(), leftOut, mayBeAFragment ? List.of() : lines);
    }

    /** Whether the commit adds none of the edit's telling lines. */
    private boolean lacks(LinkedCommit commit, CodeChanges.Edit edit) {
        return Arrays.stream(edit.lines())
                .mapToObj(line -> arrivals.getOrDefault(LineChanges.idOf(line), List.of()))
                .flatMap(List::stream)
                .noneMatch(arrival -> arrival.line().weight() == 1
                        && arrival.landing().commit().equals(commit.sha()));
    }

    /** Whether no later edit of the file can have undone this one before the commit. */
    private static boolean isLastBefore(CodeChanges.Edit edit, LinkedCommit commit, FileState file) {
        return file.part().edits().stream()
                .noneMatch(other -> other.time() > edit.time() && other.time() < commit.authored());
    }

    private List<TracedLine> linesOf(CodeChanges.Edit edit, FileState file) {
        int[] ids = Arrays.stream(edit.lines())
                .mapToInt(LineChanges::idOf)
                .distinct()
                .toArray();
        List<TracedLine> lines = new ArrayList<>();
        List<TracedLine> shared = new ArrayList<>();
        for (int id : ids) {
            Optional<Arrival> arrival = arrivalOf(id, edit, file);
            FileState home = arrival.filter(found -> !file.trails().paths().contains(found.path()))
                    .map(found -> files.get(found.path()))
                    .orElse(file);
            TracedLine line = trace(id, edit.time(), arrival.orElse(null), home);
            long writtenAgain = file.lastWritten().get(id);
            boolean isOwn = arrival.map(found -> writtenAgain <= edit.time()
                            || writtenAgain > found.landing().committed())
                    .orElse(line.fate() == TracedLine.Fate.UNCOMMITTED);
            boolean isCommon = arrival.isEmpty()
                    && line.fate() == TracedLine.Fate.ALIVE
                    && !file.presence().isDistinct(id);
            if (line.weight() > 0 && !isCommon) {
                (isOwn ? lines : shared).add(line);
            }
        }
        // The file may have these lines from a later edit, or from before. They count only if they are most of this
        // edit.
        if (shared.size() > lines.size()) {
            lines.addAll(shared);
        }
        return lines;
    }

    /** In the edit's own file if it can be, or else in another to which the family itself moved it. */
    private Optional<Arrival> arrivalOf(int id, CodeChanges.Edit edit, FileState file) {
        Arrival elsewhere = null;
        Arrival unmerged = null;
        for (Arrival arrival : arrivals.getOrDefault(id, List.of())) {
            if (arrival.landing().committed() < edit.time() - Attribution.SKEW) {
                continue;
            }
            if (!file.trails().paths().contains(arrival.path())) {
                elsewhere = arrival.line().weight() == 1 && files.containsKey(arrival.path()) ? arrival : elsewhere;
            } else if (viewpoint.reaches(arrival.landing().commit())) {
                return Optional.of(arrival);
            } else {
                unmerged = arrival;
            }
        }
        return Optional.ofNullable(unmerged == null ? elsewhere : unmerged);
    }

    private TracedLine trace(int id, long written, @Nullable Arrival arrival, FileState file) {
        ChangeLog.Trail trail = file.trails().trails().get(id);
        List<ChangeLog.Event> events = trail == null
                ? List.of()
                : trail.events().stream()
                        .filter(event -> event.time() >= written - Attribution.SKEW)
                        .toList();
        String landedIn = arrival == null ? null : arrival.landing().commit();
        String removedIn = last(events, event -> !event.restores() && isReached(event));
        String restoredIn = null;
        TracedLine.Fate fate;
        if (file.presence().has(id)) {
            fate = TracedLine.Fate.ALIVE;
            restoredIn = removedIn == null ? null : last(events, event -> event.restores() && isReached(event));
        } else if (removedIn != null || (landedIn != null && viewpoint.reaches(landedIn))) {
            fate = TracedLine.Fate.REMOVED;
        } else if (landedIn == null) {
            fate = TracedLine.Fate.UNCOMMITTED;
        } else {
            // A branch may have taken its own line out again.
            boolean undone = viewpoint.isPresent()
                    && !events.isEmpty()
                    && !events.getLast().restores();
            removedIn = undone ? events.getLast().commit() : null;
            fate = undone ? TracedLine.Fate.REMOVED : TracedLine.Fate.UNMERGED;
        }
        return new TracedLine(
                id,
                fate,
                arrival == null ? USUAL_WEIGHT : arrival.line().weight(),
                arrival == null ? NO_TERMS : arrival.line().terms(),
                landedIn,
                removedIn,
                restoredIn);
    }

    private boolean isReached(ChangeLog.Event event) {
        return viewpoint.reaches(event.commit());
    }

    private static @Nullable String last(List<ChangeLog.Event> events, Predicate<ChangeLog.Event> wanted) {
        return events.reversed().stream()
                .filter(wanted)
                .findFirst()
                .map(ChangeLog.Event::commit)
                .orElse(null);
    }
}
