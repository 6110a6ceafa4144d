package rekal.bench.corpus;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.RekalException;
import rekal.capture.git.Git;
import rekal.capture.json.JsonText;
import rekal.testkit.Sandbox;

/** Lays out the Claude Code transcripts that a repository keeps on a branch, as they lay on its authors' machines. */
public final class Recordings {
    private static final String BRANCH = "entire/checkpoints/v1";
    private static final String TRANSCRIPT = "/full.jsonl";
    private static final Pattern LAUNCH = Pattern.compile("\"cwd\": ?\"(/[^\"]+)\"");
    private static final Pattern FILE = Pattern.compile("\"file_path\": ?\"(/[^\"]+)\"");

    private static final Pattern TRAILER = Pattern.compile("Entire-Checkpoint: (\\w{12})");

    /** A session's whole transcript up to a checkpoint. The size is zero where the clone lacks it. */
    private record Recording(String checkpoint, String session, String blob, long size) {}

    private Recordings() {}

    public static void stage(Path clone, Corpus corpus) {
        Git git = corpus.git(clone);
        Set<String> knownFiles = Set.copyOf(
                git.require("log", "--format=", "--name-only", "--no-renames").lines());
        Map<String, Recording> longest = new TreeMap<>();
        recordings(git).stream()
                .filter(recording -> recording.size() > 0)
                .forEach(recording ->
                        longest.merge(recording.session(), recording, (a, b) -> a.size() >= b.size() ? a : b));
        longest.forEach((session, recording) -> {
            String text = git.require("cat-file", "blob", recording.blob()).output();
            Matcher launch = LAUNCH.matcher(text);
            if (text.contains("\"parentUuid\"") && launch.find()) {
                String root = originalRoot(Path.of(launch.group(1)), text, knownFiles);
                Sandbox.write(
                        corpus.transcriptFolder().resolve(session + ".jsonl"),
                        text.replaceAll(
                                Pattern.quote(root) + "(?![\\w.-])",
                                Matcher.quoteReplacement(corpus.repository().toString())));
            }
        });
    }

    /** By commit, the sessions recorded for it. A commit counts only if the corpus has all of those in full. */
    public static Map<String, Set<String>> labels(Path clone, Corpus corpus) {
        Git git = corpus.git(clone);
        Map<String, List<Recording>> byCheckpoint =
                recordings(git).stream().collect(Collectors.groupingBy(Recording::checkpoint));
        Map<String, Set<String>> labels = new LinkedHashMap<>();
        for (String commit :
                git.require("log", "--no-merges", "-z", "--format=%H %B").fields()) {
            List<Recording> named = TRAILER.matcher(commit)
                    .results()
                    .flatMap(trailer -> byCheckpoint.getOrDefault(trailer.group(1), List.of()).stream())
                    .toList();
            if (!named.isEmpty()
                    && named.stream()
                            .allMatch(recording -> recording.size() > 0
                                    && Files.exists(
                                            corpus.transcriptFolder().resolve(recording.session() + ".jsonl")))) {
                labels.put(
                        commit.substring(0, commit.indexOf(' ')),
                        named.stream().map(Recording::session).collect(Collectors.toSet()));
            }
        }
        return labels;
    }

    /** Gives the corpus the branch itself, as a whole clone has it, and no transcripts. */
    public static void trackBranch(Path clone, Corpus corpus) {
        corpus.git().require("update-ref", "refs/remotes/origin/" + BRANCH, tipOfBranch(corpus.git(clone)));
    }

    private static String tipOfBranch(Git git) {
        return git.require("for-each-ref", "--format=%(objectname)", "refs/**/" + BRANCH).lines().stream()
                .findFirst()
                .orElseThrow(() ->
                        new RekalException("the clone has no " + BRANCH + " branch. Clone it with all its branches."));
    }

    private static List<Recording> recordings(Git git) {
        String branch = tipOfBranch(git);
        Map<String, String[]> entries = new TreeMap<>();
        for (String entry : git.require("ls-tree", "-r", "-l", "-z", branch).fields()) {
            String[] fields = entry.split("\\s+", 5);
            entries.put(fields[4], fields);
        }
        List<Recording> recordings = new ArrayList<>();
        entries.forEach((path, fields) -> {
            String[] metadata =
                    path.endsWith(TRANSCRIPT) ? entries.get(path.replace(TRANSCRIPT, "/metadata.json")) : null;
            String session = metadata == null
                    ? ""
                    : JsonText.parse(
                                    git.require("cat-file", "blob", metadata[2]).output())
                            .text("session_id");
            if (session.matches("[\\w-]+")) {
                // Early recordings put the date before the agent's own id.
                recordings.add(new Recording(
                        path.replace("/", "").substring(0, 12),
                        session.replaceFirst("^\\d{4}-\\d\\d-\\d\\d-", ""),
                        fields[2],
                        fields[3].matches("\\d+") ? Long.parseLong(fields[3]) : 0));
            }
        });
        return recordings;
    }

    /** The launch folder or the one above it under which most of the files named are the repository's. */
    private static String originalRoot(Path launch, String text, Set<String> knownFiles) {
        Set<String> named =
                FILE.matcher(text).results().map(match -> match.group(1)).collect(Collectors.toSet());
        return Stream.iterate(launch, folder -> folder != null && folder.getNameCount() > 0, Path::getParent)
                .map(Path::toString)
                .max(Comparator.comparingLong(root -> named.stream()
                        .filter(file ->
                                file.startsWith(root + "/") && knownFiles.contains(file.substring(root.length() + 1)))
                        .count()))
                .orElse(launch.toString());
    }
}
