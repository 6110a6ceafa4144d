package rekal.engine.importer;

import java.io.IOException;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import rekal.agents.Agents;
import rekal.agents.imports.ImportFormats;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.git.Blobs;
import rekal.capture.git.Git;
import rekal.capture.git.Repository;
import rekal.capture.ingest.Imported;
import rekal.capture.ingest.TeamImport;
import rekal.capture.reader.ImportBytes;
import rekal.capture.reader.ImportFile;

/** One import of Entire's checkpoints. It holds one transcript at a time, and of each session reads only the longest copy that it can. */
final class EntireImport {
    /** The name of the format, and of the "clone" that shared the sessions. */
    static final String TOOL = "entire";

    private final Repository repository;
    private final TeamImport team;

    /** By what went wrong, the checkpoints. A partial clone can lack hundreds, which should not take a line each. */
    private final Map<String, Set<String>> problems = new LinkedHashMap<>();

    private final Set<String> filesAtHead = new HashSet<>();
    private final Map<String, String> authors = new HashMap<>();

    EntireImport(Repository repository, TeamImport team) {
        this.repository = repository;
        this.team = team;
    }

    Imported run(List<EntireRefs.Ref> refs, Progress progress, Consumer<String> warnings) throws IOException {
        List<List<EntireTranscript>> sessions =
                bySession(new EntireCheckpoints(repository.git(), this::skipped).transcriptsIn(refs));
        filesAtHead.addAll(repository
                .git()
                .run("ls-tree", "--full-tree", "-r", "-z", "--name-only", "HEAD")
                .fields());
        findAuthors(refs);
        boolean any = false;
        for (int at = 0; at < sessions.size(); at++) {
            any |= readLongest(sessions.get(at));
            team.flushIfFull();
            progress.report("Importing", at + 1L, sessions.size());
        }
        team.flush();
        problems.forEach((problem, checkpoints) -> warnings.accept(problem
                + (checkpoints.size() == 1 ? ": checkpoint " : ": checkpoints ")
                + String.join(", ", checkpoints)));
        if (!any) {
            throw new IOException("it has no transcript that can be read");
        }
        return team.outcome();
    }

    /**
     * A fork or a subagent repeats the records of its original, and they belong to whichever is read first. So the oldest checkpoint
     * comes first, and within one the shortest session, as the others may go on from it.
     */
    private static List<List<EntireTranscript>> bySession(List<EntireTranscript> transcripts) {
        Map<String, Instant> written = transcripts.stream()
                .collect(Collectors.toMap(
                        EntireTranscript::checkpoint,
                        EntireTranscript::time,
                        BinaryOperator.minBy(Instant::compareTo)));
        return List.copyOf(transcripts.stream()
                .sorted(Comparator.comparing(EntireTranscript::isSubagent)
                        .thenComparing(copy -> written.getOrDefault(copy.checkpoint(), copy.time()))
                        .thenComparingLong(EntireTranscript::size))
                .collect(Collectors.groupingBy(EntireTranscript::key, LinkedHashMap::new, Collectors.toList()))
                .values());
    }

    /** Entire records no author but that of the commit which adds a transcript. */
    private void findAuthors(List<EntireRefs.Ref> refs) {
        Git git = repository.git();
        String tips = refs.stream().map(ref -> ref.commit() + "\n").collect(Collectors.joining());
        Git.Result commits = git.feed(tips, "rev-list", "--no-merges", "--stdin");
        // The oldest commit of a shallow clone seems to add everybody's.
        Set<String> cut = Set.copyOf(Git.linesOf(repository.commonDir().resolve("shallow")));
        String whole = commits.lines().stream()
                .filter(commit -> !cut.contains(commit))
                .map(commit -> commit + "\n")
                .collect(Collectors.joining());
        String author = "";
        for (String line : git.feed(
                        whole,
                        "diff-tree",
                        "--stdin",
                        "-r",
                        "--root",
                        "--no-abbrev",
                        "--format=author %ae",
                        "--",
                        ":(top)*.jsonl",
                        ":(top)*.log")
                .lines()) {
            if (line.startsWith("author ")) {
                author = line.substring("author ".length());
            } else if (line.startsWith(":") && !author.isEmpty()) {
                // The oldest commit comes last, and so counts.
                authors.put(line.split(" ", 5)[3], author);
            }
        }
    }

    /** Returns whether any copy could be read. */
    private boolean readLongest(List<EntireTranscript> copies) {
        Set<String> changed =
                copies.stream().flatMap(copy -> copy.files().stream()).collect(Collectors.toSet());
        for (EntireTranscript copy : copies.stream()
                .sorted(Comparator.comparingLong(EntireTranscript::size).reversed())
                .toList()) {
            try {
                if (!team.has(copy.hash())) {
                    read(copy, changed);
                }
                return true;
            } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError cause) {
                skipped(copy.checkpoint(), RekalException.reason(cause));
            }
        }
        return false;
    }

    private void read(EntireTranscript copy, Set<String> changed) throws IOException {
        ImportBytes bytes = new Blobs(repository.git()).joined(copy.blobs(), ImportBytes::of);
        ImportFile input = ImportFile.ofSession(bytes.repaired(), copy.name(), copy.time());
        TeamImport.Origin origin = new TeamImport.Origin(
                copy.hash(),
                authors.get(copy.blobs().getFirst()),
                path -> changed.contains(path) || filesAtHead.contains(path));
        team.read(input, (file, sink) -> ImportFormats.read(file, Agents.ALL, sink), origin)
                .forEach(loss -> note(copy.checkpoint(), loss));
        if (input.losses().damaged() > 0) {
            note(copy.checkpoint(), "read without the lines that are not JSON");
        }
    }

    private void skipped(String checkpoint, String reason) {
        note(checkpoint, "skipped, since " + reason);
    }

    private void note(String checkpoint, String problem) {
        problems.computeIfAbsent(problem, _ -> new TreeSet<>()).add(checkpoint);
    }
}
