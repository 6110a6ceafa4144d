package rekal.capture.ingest;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.git.Git;
import rekal.capture.git.History;
import rekal.capture.git.Repository;
import rekal.capture.reader.AgentReader;
import rekal.capture.reader.EventSink;
import rekal.capture.session.Event;
import rekal.capture.session.Hashes;
import rekal.capture.session.ToolUse;
import rekal.capture.text.Shell;

/**
 * Finds transcripts that seem to be this repository's under a path that it never had here, as in a container: they were launched in
 * a folder that this machine lacks, and their edits fit files of the work tree. That is a guess, so it is told and not acted on.
 * So is a work tree's own path, if {@link EarlierSessions} left sessions there out without proof.
 */
public final class OtherPaths {
    /** How many of the newest transcripts are opened, and how many of those whose folder is missing are read further. */
    private static final int LOOKED_AT = 300;

    private static final int READ = 30;
    private static final int EDITS = 20;
    private static final int TELLING_LINE = 12;

    /** How long a guess is reported. The user does nothing about a right one, so the report has to expire. */
    private static final Duration TOLD_FOR = Duration.ofDays(30);

    private final CaptureContext capture;
    private final Path root;
    private final Map<String, Integer> transcriptsByRoot = new TreeMap<>();
    private int read;

    private OtherPaths(Repository repository, List<? extends AgentReader> agents) {
        capture = CaptureContext.of(repository, agents);
        root = repository.root();
    }

    /** One for each such path. {@code captured} are the transcripts that the ledger has. */
    public static List<String> problems(
            Repository repository, List<? extends AgentReader> agents, Set<String> captured) {
        OtherPaths search = new OtherPaths(repository, agents);
        new Survey(search.capture)
                .transcripts().stream()
                        .filter(transcript -> !captured.contains(transcript.name()))
                        .sorted(Comparator.comparingLong(
                                transcript -> -transcript.file().stamp().modifiedNanos()))
                        .limit(LOOKED_AT)
                        .takeWhile(_ -> search.read < READ)
                        .forEach(transcript -> transcript.skim(search.new Look()));
        Stream<String> elsewhere = search.transcriptsByRoot.entrySet().stream()
                .map(found -> found.getValue() + " transcript(s) edit this repository's files under " + found.getKey()
                        + ", and are not captured. If that is this repository, run: " + command(found.getKey()));
        Stream<String> earlier = search.capture
                .places()
                .guessedAfter(Instant.now().minus(TOLD_FOR))
                .map(path -> "earlier sessions at " + path + " seem to be another project's, and are not captured."
                        + " This is shown for " + TOLD_FOR.toDays() + " days. If they are this repository's, run: "
                        + command(path.toString()));
        return Stream.concat(elsewhere, earlier).toList();
    }

    private static String command(String path) {
        return "git config --add rekal.paths " + Shell.quoted(path) + " && rekal checkpoint";
    }

    /** Reads one transcript until it is clear. */
    private final class Look implements EventSink {
        private boolean launched;
        private boolean done;
        private int edits;

        @Override
        public void accept(Event event) {
            if (event instanceof Event.Launch launch
                    && !launched
                    && !launch.folder().isEmpty()) {
                launched = true;
                done = new File(launch.folder()).exists()
                        || capture.places().relation(launch.folder(), Instant.EPOCH) == Places.Relation.INSIDE;
                read += done ? 0 : 1;
            } else if (!launched) {
                done |= event instanceof Event.ToolCall;
            } else if (!done
                    && event instanceof Event.ToolCall call
                    && call.use().edit()) {
                Optional<String> other = otherRoot(call.use());
                other.ifPresent(path -> transcriptsByRoot.merge(path, 1, Integer::sum));
                done = other.isPresent() || ++edits >= EDITS;
            }
        }

        @Override
        public boolean hasEnough() {
            return done;
        }
    }

    /** The start of an edit's path, if the rest names a file here, and that has most of the edit's lines or the start ends in this repository's name. */
    private Optional<String> otherRoot(ToolUse edit) {
        String path = requireNonNullElse(edit.path(), "");
        for (int slash = path.indexOf('/', 1);
                path.startsWith("/") && slash > 0;
                slash = path.indexOf('/', slash + 1)) {
            String start = path.substring(0, slash);
            File file = new File(root.toFile(), path.substring(slash));
            if (file.isFile()
                    && !new File(start).exists()
                    && (start.endsWith("/" + root.getFileName())
                            || hasMostOf(file, edit.written().text()))) {
                return Optional.of(start);
            }
        }
        return Optional.empty();
    }

    /** Whether most of the lines that an edit wrote stand in a file. */
    static boolean hasMostOf(File file, String written) {
        Set<String> lines = file.length() > History.MAX_FILE_BYTES
                ? Set.of()
                : Git.linesOf(file.toPath()).stream().map(Hashes::dense).collect(Collectors.toSet());
        List<String> telling = written.lines()
                .map(Hashes::dense)
                .filter(line -> line.length() >= TELLING_LINE)
                .toList();
        return telling.stream().filter(lines::contains).count() * 2 > telling.size();
    }
}
