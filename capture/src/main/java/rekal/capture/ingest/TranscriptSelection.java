package rekal.capture.ingest;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rekal.capture.Limit;
import rekal.capture.ledger.FileState;
import rekal.capture.reader.FileStamp;
import rekal.capture.reader.Position;
import rekal.capture.session.Event;

/**
 * Decides which changed transcripts belong to the repository, and in what order to read them.
 *
 * <p>A session and its subagents are a family, and belong together: the session was launched here, or one of them edited
 * a file here. Originals come before the files that may copy them, so that a shared record stays with its first session.
 */
final class TranscriptSelection {
    /** A transcript to read. The family is null while no record has said where it was launched. */
    record Chosen(
            Transcript transcript,
            @Nullable FileState previous,
            @Nullable String family,
            boolean subagent,
            Instant started,
            boolean copy) {}

    private static final Comparator<Chosen> ORDER = Comparator.comparing(Chosen::subagent)
            .thenComparing(Chosen::started)
            .thenComparing(Chosen::copy)
            .thenComparing(chosen -> chosen.transcript().file().created())
            .thenComparing(chosen -> chosen.transcript().path());

    private final Places places;
    private final SeenFiles seen;
    private final Instant now;
    private final List<String> problems;
    private final Map<Path, Chosen> chosen = new HashMap<>();
    private final Map<Path, Event.Launch> launches = new HashMap<>();
    private final Set<String> ownFamilies = new HashSet<>();
    private final Set<String> subagentsLaunchedHere = new HashSet<>();

    TranscriptSelection(Places places, SeenFiles seen, Instant now, List<String> problems) {
        this.places = places;
        this.seen = seen;
        this.now = now;
        this.problems = problems;
    }

    List<Chosen> choose(List<Transcript> all, List<Transcript> changed, Map<String, FileState> states) {
        for (Transcript transcript : changed) {
            FileState state = states.get(transcript.name());
            if (state != null && state.family() != null) {
                ownFamilies.add(state.family());
                chosen.put(transcript.path(), new Chosen(transcript, state, state.family(), false, Instant.MIN, false));
            } else {
                examine(transcript, state);
            }
        }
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
        return chosen.values().stream().sorted(ORDER).toList();
    }

    private void examine(Transcript transcript, @Nullable FileState state) {
        SeenFiles.Seen known = seen.get(transcript.path());
        OwnershipProbe evidence = new OwnershipProbe(places, transcript.file().created());
        Position scanned;
        try {
            scanned = transcript
                    .agent()
                    .read(transcript.file(), known == null ? Position.START : known.scanned(), evidence);
            seen.setRefusal(transcript.path(), Optional.empty());
        } catch (Limit.Exceeded cause) {
            seen.setRefusal(transcript.path(), TranscriptReading.problem(transcript, cause));
            scanned = Position.START;
        } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError cause) {
            TranscriptReading.problem(transcript, cause).ifPresent(problems::add);
            return;
        }
        Event.Launch launch = evidence.first();
        seen.setUnknown(transcript.path(), !evidence.hasEnough() && scanned.isUnknown());
        String family = launch != null ? launch.session().family() : known != null ? known.family() : "";
        boolean subagent = launch != null ? launch.session().isSubagent() : known != null && known.subagent();
        if (family.isEmpty()
                && places.workTrees().stream()
                        .anyMatch(root -> transcript.agent().isFiledUnder(transcript.file(), root))) {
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
        }
        FileStamp stamp = transcript.file().stamp();
        seen.put(
                transcript.path(),
                evidence.isForeign()
                        ? new SeenFiles.Seen(SeenFiles.Verdict.FOREIGN, stamp, family, subagent, Position.START)
                        : new SeenFiles.Seen(
                                SeenFiles.Verdict.UNDECIDED,
                                stamp.isReliableAt(now) ? stamp : null,
                                family,
                                subagent,
                                evidence.hasEnough() || family.isEmpty() ? Position.START : scanned));
    }
}
