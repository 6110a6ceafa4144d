package rekal.bench.corpus;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import rekal.capture.RekalException;
import rekal.capture.json.JsonText;
import rekal.capture.reader.Fields;
import rekal.capture.store.SafeFiles;
import rekal.testkit.Sandbox;

/** A scratch copy of a corpus that goes forward in time. At each step it has only what had been said and committed by then. */
public final class Timeline {
    /** @param times for each line, the latest time up to it. Lines before the first with a time count as said with it */
    private record Transcript(Path file, List<Instant> times) {
        static Transcript of(Path file) {
            List<Instant> times = new ArrayList<>();
            int untimed = 0;
            for (String line : SafeFiles.read(file).lines().toList()) {
                Instant time = Fields.time(JsonText.parse(line).get("timestamp"));
                if (!times.isEmpty()) {
                    times.add(time == null || time.isBefore(times.getLast()) ? times.getLast() : time);
                } else if (time != null) {
                    times.addAll(Collections.nCopies(untimed + 1, time));
                } else {
                    untimed++;
                }
            }
            return new Transcript(file, times);
        }
    }

    private final Corpus source;
    private final Corpus copy;
    private final List<Transcript> transcripts;
    private final Map<Path, Long> linesCopied = new HashMap<>();
    private Instant now = Instant.MIN;

    /** The copy starts at one commit, with no transcript. */
    public Timeline(Corpus source, Path folder, String firstCommit) {
        this.source = source;
        copy = source.copyCodeTo(folder);
        copy.cutHistoryAt(firstCommit);
        transcripts = source.transcripts().stream().map(Transcript::of).toList();
    }

    public Corpus copy() {
        return copy;
    }

    /** When the first of a corpus's sessions was over. */
    public static Instant firstEnd(Corpus corpus) {
        return corpus.transcripts().stream()
                .map(file -> Transcript.of(file).times())
                .filter(times -> !times.isEmpty())
                .map(List::getLast)
                .min(Comparator.naturalOrder())
                .orElseThrow(() -> new RekalException(corpus.transcriptFolder() + " has no transcript."));
    }

    /** Puts the branch at a commit, and lets each transcript grow up to its first line that is not before {@code end}. */
    public void advanceTo(String commit, Instant end) {
        if (end.isBefore(now)) {
            throw new IllegalArgumentException("the copy is at " + now + ", and cannot go back to " + end);
        }
        now = end;
        copy.moveTo(commit);
        for (Transcript transcript : transcripts) {
            long copied = linesCopied.getOrDefault(transcript.file(), 0L);
            long due = transcript.times().stream().takeWhile(end::isAfter).count();
            if (due > copied) {
                String lines = SafeFiles.read(transcript.file())
                        .lines()
                        .limit(due)
                        .skip(copied)
                        .collect(Collectors.joining("\n", "", "\n"));
                Sandbox.append(
                        copy.transcriptFolder().resolve(transcript.file().getFileName()), source.movedTo(copy, lines));
                linesCopied.put(transcript.file(), due);
            }
        }
    }
}
