package rekal.bench.corpus;

import java.nio.file.Path;
import java.util.Comparator;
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
    private static final String TRANSCRIPT = "/full.jsonl";
    private static final Pattern LAUNCH = Pattern.compile("\"cwd\": ?\"(/[^\"]+)\"");
    private static final Pattern FILE = Pattern.compile("\"file_path\": ?\"(/[^\"]+)\"");

    private record Blob(String hash, long size) {}

    private Recordings() {}

    public static void stage(Path clone, Corpus corpus) {
        Git git = corpus.git(clone);
        Set<String> knownFiles = Set.copyOf(
                git.require("log", "--format=", "--name-only", "--no-renames").lines());
        longestOfEachSession(git).forEach((session, blob) -> {
            String text = git.require("cat-file", "blob", blob.hash()).output();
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

    /** Each checkpoint holds its session's whole transcript so far. */
    private static Map<String, Blob> longestOfEachSession(Git git) {
        String branch =
                git.require("for-each-ref", "--format=%(refname)", "refs/**/entire/checkpoints/v1").lines().stream()
                        .findFirst()
                        .orElseThrow(() -> new RekalException(
                                "the clone has no entire/checkpoints/v1 branch. Clone it with all its branches."));
        Map<String, Blob> blobs = new TreeMap<>();
        for (String entry : git.require("ls-tree", "-r", "-l", "-z", branch).fields()) {
            String[] fields = entry.split("\\s+", 5);
            if (fields[3].matches("[1-9]\\d*")) {
                blobs.put(fields[4], new Blob(fields[2], Long.parseLong(fields[3])));
            }
        }
        Map<String, Blob> longest = new TreeMap<>();
        blobs.forEach((path, blob) -> {
            Blob metadata = path.endsWith(TRANSCRIPT) ? blobs.get(path.replace(TRANSCRIPT, "/metadata.json")) : null;
            String session = metadata == null
                    ? ""
                    : JsonText.parse(git.require("cat-file", "blob", metadata.hash())
                                    .output())
                            .text("session_id");
            if (session.matches("[\\w-]+")) {
                longest.merge(
                        session.replaceFirst("^\\d{4}-\\d\\d-\\d\\d-", ""),
                        blob,
                        (a, b) -> a.size() >= b.size() ? a : b);
            }
        });
        return longest;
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
