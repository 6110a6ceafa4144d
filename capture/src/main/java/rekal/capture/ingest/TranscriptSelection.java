package rekal.capture.ingest;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import rekal.capture.Limit;
import rekal.capture.git.Repository;
import rekal.capture.ledger.FileState;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.FileStamp;
import rekal.capture.reader.Position;
import rekal.capture.session.Event;

/**
 * Decides which changed transcripts belong to the repository, and in what order to read them.
 *
 * <p>A session and its subagents are a family, and belong together: the session was launched here, or one of them edited
 * a file here. A path is "here" only for the time in which the repository had it. Originals come before the files that may copy them, so that a shared record stays with its first session.
 */
final class TranscriptSelection {
    /** A transcript to read. The family is null while no record has said where it was launched. {@code only} is null if all of it counts. */
    record Chosen(
            Transcript transcript,
            @Nullable FileState previous,
            @Nullable String family,
            boolean subagent,
            Instant started,
            boolean copy,
            PathHistory.@Nullable Period only) {
        Chosen(
                Transcript transcript,
                @Nullable FileState previous,
                @Nullable String family,
                boolean subagent,
                Instant started,
                boolean copy) {
            this(transcript, previous, family, subagent, started, copy, null);
        }

        /** Passes on what is the repository's. */
        EventSink filter(EventSink sink) {
            return only == null ? sink : new PeriodFilter(only, sink);
        }
    }

    private static final Comparator<Chosen> ORDER = Comparator.comparing(Chosen::subagent)
            .thenComparing(Chosen::started)
            .thenComparing(Chosen::copy)
            .thenComparing(chosen -> chosen.transcript().file().created())
            .thenComparing(chosen -> chosen.transcript().path());

    private final Repository repository;
    private final Places places;
    private final PathSearch search;
    private final SeenFiles seen;
    private final Instant now;
    private final BiConsumer<Transcript, String> onProblem;
    private final Map<Path, Chosen> chosen = new HashMap<>();
    private final Map<Path, Event.Launch> launches = new HashMap<>();
    private final Set<String> ownFamilies = new HashSet<>();
    private final Set<String> subagentsLaunchedHere = new HashSet<>();
    private final Map<Path, List<Transcript>> earlierByRoot = new HashMap<>();

    TranscriptSelection(CaptureContext capture, SeenFiles seen, Instant now, BiConsumer<Transcript, String> onProblem) {
        repository = capture.repository();
        places = capture.places();
        search = new PathSearch(places);
        this.seen = seen;
        this.now = now;
        this.onProblem = onProblem;
    }

    List<Chosen> choose(List<Transcript> all, List<Transcript> changed, Map<String, FileState> states) {
        for (Transcript transcript : changed) {
            FileState state = states.get(transcript.name());
            if (state != null && state.family() != null) {
                ownFamilies.add(state.family());
                chosen.put(transcript.path(), new Chosen(transcript, state, state.family(), false, Instant.MIN, false));
            } else {
                examine(transcript, state, false);
            }
        }
        Map.copyOf(earlierByRoot).forEach((root, transcripts) -> judgeEarlier(root, transcripts, states));
        for (Transcript transcript : all) {
            SeenFiles.Seen known = seen.get(transcript.path());
            if (known != null && known.verdict() == SeenFiles.Verdict.OURS) {
                ownFamilies.add(known.family());
            } else if (known != null && !known.subagent()) {
                subagentsLaunchedHere.remove(known.family());
            }
        }
        // What is left are subagents whose parent's file is gone.
        ownFamilies.addAll(subagentsLaunchedHere);
        ownFamilies.remove("");
        for (Transcript transcript : all) {
            SeenFiles.Seen known = seen.get(transcript.path());
            if (known != null && known.verdict() != SeenFiles.Verdict.OURS && ownFamilies.contains(known.family())) {
                Event.Launch launch = launches.get(transcript.path());
                Instant started = launch == null || launch.time() == null
                        ? transcript.file().created()
                        : launch.time();
                chosen.putIfAbsent(
                        transcript.path(),
                        new Chosen(
                                transcript,
                                states.get(transcript.name()),
                                known.family(),
                                known.subagent(),
                                started,
                                launch != null && launch.copy()));
            }
        }
        boolean hasSuccessor = places.hasSuccessor();
        return chosen.values().stream()
                .map(file -> hasSuccessor ? withoutSuccessors(file) : file)
                .sorted(ORDER)
                .toList();
    }

    /**
     * Cuts a session at the moment when its folder stopped being this repository's, as happens to the original of a copy. It stays whole
     * if it goes on to work here.
     */
    private Chosen withoutSuccessors(Chosen file) {
        Transcript transcript = file.transcript();
        OwnershipProbe start = new OwnershipProbe(places, transcript.created(), false);
        Event.Launch launch = transcript.skim(start) ? start.first() : null;
        if (launch == null
                || !(start.launchedHere()
                        || start.earlierIn().isPresent()
                        || launch.session().isSubagent())) {
            return file;
        }
        return places.endedBefore(launch.folder(), transcript.modified())
                .filter(ended -> !PeriodFilter.worksHereAfter(ended, transcript, places))
                .map(ended -> new Chosen(
                        transcript,
                        file.previous(),
                        file.family(),
                        file.subagent(),
                        file.started(),
                        file.copy(),
                        ended))
                .orElse(file);
    }

    /** Judges the sessions that ran at a path before the repository came there. Another project's are treated as launched elsewhere. */
    private void judgeEarlier(Path root, List<Transcript> transcripts, Map<String, FileState> states) {
        Optional<EarlierSessions.Taken> taken = new EarlierSessions(repository, places, root).judge(transcripts);
        taken.ifPresent(verdict -> places.noteTaken(root, verdict));
        for (Transcript transcript : List.copyOf(transcripts)) {
            SeenFiles.Seen known = seen.get(transcript.path());
            if (taken.isPresent() && !transcript.created().isAfter(taken.get().until())) {
                examine(transcript, states.get(transcript.name()), true);
            } else if (known != null && !known.subagent()) {
                ownFamilies.add(known.family());
            }
        }
    }

    /** One that was launched elsewhere is parsed past its launch only if it may name the repository, or if {@code thorough}. */
    private void examine(Transcript transcript, @Nullable FileState state, boolean thorough) {
        SeenFiles.Seen known = seen.get(transcript.path());
        boolean wasUndecided = known != null && known.verdict() != SeenFiles.Verdict.FOREIGN;
        OwnershipProbe evidence = new OwnershipProbe(places, transcript.created(), thorough || wasUndecided);
        Position scanned;
        try {
            if (!thorough && !wasUndecided && isFiledElsewhere(transcript) && needsNoParsing(transcript, known)) {
                noteForeign(transcript, known == null ? "" : known.family(), known != null && known.subagent());
                return;
            }
            scanned = transcript
                    .agent()
                    .read(transcript.file(), known == null ? Position.START : known.scanned(), evidence);
            if (evidence.isForeign() && search.mayNameRepository(transcript, searchedOf(transcript, known))) {
                examine(transcript, state, true);
                return;
            }
            seen.setRefusal(transcript.path(), Optional.empty());
        } catch (Limit.Exceeded cause) {
            seen.setRefusal(transcript.path(), TranscriptReading.problem(transcript, cause));
            scanned = Position.START;
        } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError cause) {
            TranscriptReading.problem(transcript, cause).ifPresent(problem -> onProblem.accept(transcript, problem));
            return;
        }
        conclude(transcript, state, evidence, scanned);
    }

    private boolean isFiledElsewhere(Transcript transcript) {
        String folder = transcript.file().folder();
        return !folder.isEmpty() && places.relation(folder, Instant.EPOCH) == Places.Relation.ELSEWHERE;
    }

    /** A new file's start is parsed to learn its family, since a subagent may edit here. A database's session has no start to stop at. */
    private boolean needsNoParsing(Transcript transcript, SeenFiles.@Nullable Seen known) throws IOException {
        return (known != null || !PathSearch.isPlain(transcript))
                && !search.mayNameRepository(transcript, searchedOf(transcript, known));
    }

    /** How many bytes were searched before. A log only grows, but any other file may have changed anywhere. */
    private static long searchedOf(Transcript transcript, SeenFiles.@Nullable Seen known) {
        FileStamp before = known == null ? null : known.stamp();
        FileStamp stamp = transcript.file().stamp();
        if (before == null || !transcript.path().toString().endsWith(".jsonl")) {
            return 0;
        }
        return before.inode() == stamp.inode() && before.size() < stamp.size() ? before.size() : 0;
    }

    private void noteForeign(Transcript transcript, String family, boolean subagent) {
        seen.put(
                transcript.path(),
                new SeenFiles.Seen(
                        SeenFiles.Verdict.FOREIGN, transcript.file().stamp(), family, subagent, Position.START));
    }

    private void conclude(Transcript transcript, @Nullable FileState state, OwnershipProbe evidence, Position scanned) {
        SeenFiles.Seen known = seen.get(transcript.path());
        Event.Launch launch = evidence.first();
        seen.setUnknown(transcript.path(), !evidence.hasEnough() && scanned.isUnknown());
        String knownFamily = known == null ? "" : known.family();
        String family = launch != null ? launch.session().family() : knownFamily;
        boolean subagent = launch != null ? launch.session().isSubagent() : known != null && known.subagent();
        if (family.isEmpty()
                && places.workTrees().stream()
                        .anyMatch(root -> transcript.agent().isFiledUnder(transcript.file(), root)
                                && places.relation(root.toString(), null, transcript.created())
                                        == Places.Relation.INSIDE)) {
            chosen.put(transcript.path(), new Chosen(transcript, state, null, true, Instant.MAX, true));
            return;
        }
        if (launch != null) {
            launches.put(transcript.path(), launch);
        }
        if (evidence.editsHere() || (evidence.launchedHere() && !subagent)) {
            ownFamilies.add(family);
        } else if (evidence.launchedHere()) {
            subagentsLaunchedHere.add(family);
        } else {
            evidence.earlierIn()
                    .ifPresent(root -> earlierByRoot
                            .computeIfAbsent(root, _ -> new ArrayList<>())
                            .add(transcript));
        }
        if (evidence.isForeign()) {
            noteForeign(transcript, family, subagent);
            return;
        }
        FileStamp stamp = transcript.file().stamp();
        seen.put(
                transcript.path(),
                new SeenFiles.Seen(
                        SeenFiles.Verdict.UNDECIDED,
                        stamp.isReliableAt(now) ? stamp : null,
                        family,
                        subagent,
                        evidence.hasEnough() || family.isEmpty() ? Position.START : scanned));
    }
}
