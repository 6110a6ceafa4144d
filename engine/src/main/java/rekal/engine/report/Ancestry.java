package rekal.engine.report;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import rekal.capture.git.Git;
import rekal.capture.git.Repository;

/** The commits that HEAD reaches, newest first, with their authors as the mailmap has them. Reading it opens no diff. */
final class Ancestry {
    static final String EVERYONE = "repository";

    private final Git git;
    private final Map<String, String> authors = new LinkedHashMap<>();
    private final Map<String, String> aliases = new HashMap<>();

    Ancestry(Repository repository) {
        git = repository.git();
        for (String line : repository
                .headCommit()
                .map(head -> git.require("rev-list", "--date-order", "--format=%H%x00%aE%x00%ae", head, "--")
                        .lines())
                .orElse(List.of())) {
            String[] fields = line.toLowerCase(Locale.ROOT).split("\0", -1);
            if (fields.length == 3) {
                authors.put(fields[0], fields[1]);
                aliases.putIfAbsent(fields[2], fields[1]);
            }
        }
    }

    /** Empty on an unborn branch. */
    String head() {
        return authors.keySet().stream().findFirst().orElse("");
    }

    boolean has(String commit) {
        return authors.containsKey(commit);
    }

    /** The address that stands for one of a person's. */
    String canonical(String email) {
        return aliases.computeIfAbsent(
                email.toLowerCase(Locale.ROOT),
                lower -> git.run("check-mailmap", "<" + lower.replace('\0', ' ') + ">").lines().stream()
                        .findFirst()
                        .map(line -> line.replaceAll(".*<|>.*", "").toLowerCase(Locale.ROOT))
                        .orElse(lower));
    }

    List<String> commitsOf(String subject) {
        return authors.entrySet().stream()
                .filter(commit -> subject.equals(EVERYONE) || commit.getValue().equals(subject))
                .map(Map.Entry::getKey)
                .toList();
    }
}
