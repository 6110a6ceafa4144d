package rekal.engine.checkpoint;

import java.io.File;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import rekal.capture.git.Repository;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/**
 * What the last look for new commits saw. It has the size and time of the files that git changes when a ref moves, so that a look which
 * finds nothing starts no process. It is a cache.
 */
record RefNote(Repository repository, Json saved) {
    /** Where jj keeps a ref to each commit that it writes. */
    static final String KEPT_BY_JJ = "refs/jj/keep";

    /** The other keys are the names of git folders. */
    private static final String REFS = "refs";

    static RefNote of(Repository repository) {
        return new RefNote(
                repository, JsonText.parse(SafeFiles.read(Store.of(repository).reflogPositions())));
    }

    boolean exists() {
        return saved.isObject();
    }

    /** False in a note of release 0.1, which read only reflogs. */
    boolean hasTips() {
        return saved.get(REFS).isPresent();
    }

    /** The commits that branches and HEADs were at. */
    List<String> tips() {
        return saved.get(REFS).get("tips").texts();
    }

    /** The new commits that no hook had reported. One still may, since a look can come between a commit and its hook. */
    List<String> unreported() {
        return saved.get(REFS).get("unreported").texts();
    }

    Instant time() {
        return Instant.ofEpochSecond(saved.get(REFS).number("time"));
    }

    /** The id of the newest entry in a worktree's reflog. */
    long lastEntry(Path gitDir) {
        return saved.get(nameOf(gitDir)).number("last");
    }

    boolean isCurrent() {
        return hasTips()
                && repository.gitDirs().stream()
                        .allMatch(gitDir -> saved.get(nameOf(gitDir)).isPresent())
                && saved.get(REFS).get("stamps").fields().keySet().stream().noneMatch(this::hasChanged);
    }

    boolean hasChanged(String name) {
        return !saved.get(REFS).get("stamps").text(name).equals(stampOf(name));
    }

    /** Take these before reading the refs. */
    Map<String, String> stamps() {
        Map<String, String> stamps = new TreeMap<>();
        for (Path gitDir : repository.gitDirs()) {
            for (String file : List.of("HEAD", "logs/HEAD", "reftable/tables.list")) {
                stamps.computeIfAbsent(nameOf(gitDir.resolve(file)), this::stampOf);
            }
        }
        List.of("packed-refs", KEPT_BY_JJ).forEach(name -> stamps.put(name, stampOf(name)));
        stampFolders(repository.commonDir().resolve("refs/heads"), stamps);
        return stamps;
    }

    /** git replaces a ref by a rename, which changes its folder's time. */
    private void stampFolders(Path folder, Map<String, String> stamps) {
        stamps.computeIfAbsent(nameOf(folder), this::stampOf);
        File[] children = folder.toFile().listFiles(File::isDirectory);
        for (File child : children == null ? new File[0] : children) {
            stampFolders(child.toPath(), stamps);
        }
    }

    void save(
            Map<String, String> stamps,
            Instant time,
            Map<Path, Long> lastEntries,
            Set<String> tips,
            Collection<String> unreported) {
        Map<String, Object> note = new TreeMap<>();
        lastEntries.forEach((gitDir, last) -> note.put(nameOf(gitDir), Json.object("last", last)));
        note.put(
                REFS,
                Json.object(
                        "stamps", stamps,
                        "time", time.getEpochSecond(),
                        "tips", List.copyOf(tips),
                        "unreported", List.copyOf(unreported)));
        SafeFiles.replaceCache(Store.of(repository).reflogPositions(), JsonText.write(note));
    }

    private String nameOf(Path path) {
        return repository.commonDir().relativize(path).toString();
    }

    private String stampOf(String name) {
        return Store.stamp(repository.commonDir().resolve(name));
    }
}
