package rekal.engine.report;

import com.carrotsearch.hppc.LongHashSet;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import rekal.capture.git.Git;
import rekal.capture.git.Repository;
import rekal.search.report.CommitGraph;

/** The commits that HEAD reaches, newest first, with their authors as the mailmap has them. Reading it opens no diff. */
final class Ancestry {
    static final String EVERYONE = "repository";

    private final Git git;
    private final String head;
    private final CommitGraph graph;
    private final int[] commits;
    private final Map<Long, String> addresses = new HashMap<>();
    private final Map<String, String> aliases = new HashMap<>();

    Ancestry(Repository repository) {
        git = repository.git();
        head = repository.headCommit().orElse("");
        graph = CommitGraph.upTo(head, repository);
        commits = head.isEmpty() ? new int[0] : graph.ancestry(head);
    }

    /** Empty on an unborn branch. */
    String head() {
        return head;
    }

    CommitGraph graph() {
        return graph;
    }

    boolean has(String commit) {
        long id = CommitGraph.idOf(commit);
        return Arrays.stream(commits).anyMatch(number -> graph.id(number) == id);
    }

    boolean isSamePerson(String email, String other) {
        return canonical(email).equals(canonical(other));
    }

    /** The address that stands for one of a person's. */
    synchronized String canonical(String email) {
        applyMailmap();
        return aliases.computeIfAbsent(
                email.toLowerCase(Locale.ROOT),
                lower -> git.run("check-mailmap", "<" + lower.replace('\0', ' ') + ">").lines().stream()
                        .findFirst()
                        .map(line -> line.replaceAll(".*<|>.*", "").toLowerCase(Locale.ROOT))
                        .orElse(lower));
    }

    /** By their numbers in the graph. */
    int[] commitsOf(String subject) {
        if (subject.equals(EVERYONE)) {
            return commits;
        }
        applyMailmap();
        return Arrays.stream(commits)
                .filter(number -> subject.equals(addresses.get(graph.author(number))))
                .toArray();
    }

    /** The mailmap may change at any time, so git is asked about one commit of each author. */
    private synchronized void applyMailmap() {
        if (!addresses.isEmpty() || commits.length == 0) {
            return;
        }
        Map<String, Long> samples = new LinkedHashMap<>();
        LongHashSet authors = new LongHashSet();
        Arrays.stream(commits)
                .filter(number -> authors.add(graph.author(number)))
                .forEach(number -> samples.put(graph.sha(number), graph.author(number)));
        for (String line : git.feed(
                        String.join("\n", samples.keySet()) + "\n",
                        "rev-list",
                        "--no-walk=unsorted",
                        "--format=%H%x00%aE%x00%ae",
                        "--stdin")
                .lines()) {
            String[] fields = line.toLowerCase(Locale.ROOT).split("\0", -1);
            if (fields.length == 3) {
                addresses.put(samples.get(fields[0]), fields[1]);
                aliases.putIfAbsent(fields[2], fields[1]);
            }
        }
    }
}
