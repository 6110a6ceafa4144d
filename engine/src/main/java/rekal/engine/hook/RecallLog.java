package rekal.engine.hook;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.session.Hashes;
import rekal.capture.store.FileMutex;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.search.recall.Reminder;

/** Notes that hooks fired, and what was said to each session, in a small file for each. It holds no words, so nothing need be forgotten from it. */
public record RecallLog(Store store) {
    private static final String FIRED = "fired-";
    private static final String SAID = "said-";
    private static final int SHOWN = 5;
    private static final Duration KEPT = Duration.ofDays(30);
    private static final Pattern LINE =
            Pattern.compile("(\\d{1,15}) (\\S+) (FAILURE|EDIT|COMPACTION|BRANCH) (\\w+) (-?\\d{1,9}) \\w+");

    void fired(String agent) {
        SafeFiles.createFolder(store.recall());
        SafeFiles.replaceCache(store.recall(FIRED + agent), "");
    }

    /** Returns false, and notes nothing, if the session has been told of this already. */
    boolean claim(String agent, String session, RecallHistory.Trigger trigger, Reminder reminder) {
        Path file = store.recall(SAID + Long.toHexString(Hashes.text(agent + " " + session)));
        String about = " " + Long.toHexString(reminder.about()) + "\n";
        // An agent may run several hooks at once, and without a worker each has a process of its own.
        try (FileMutex.Held _ = store.lock(Store.Lock.RECALL).exclusive()) {
            if (SafeFiles.read(file).contains(about)) {
                return false;
            }
            SafeFiles.append(
                    file,
                    System.currentTimeMillis() + " " + agent + " " + trigger + " " + reminder.source() + " "
                            + reminder.turn() + about);
            return true;
        }
    }

    void dropOld() {
        files(SAID)
                .filter(file -> modified(file).isBefore(Instant.now().minus(KEPT)))
                .forEach(SafeFiles::delete);
    }

    public RecallHistory history() {
        return new RecallHistory(
                files(FIRED)
                        .collect(Collectors.toMap(
                                file -> file.getFileName().toString().substring(FIRED.length()),
                                RecallLog::modified,
                                (first, _) -> first,
                                TreeMap::new)),
                files(SAID)
                        .sorted(Comparator.comparing(RecallLog::modified).reversed())
                        .limit(SHOWN)
                        .flatMap(file -> SafeFiles.read(file).lines())
                        .map(LINE::matcher)
                        .filter(Matcher::matches)
                        .map(line -> new RecallHistory.Said(
                                Instant.ofEpochMilli(Long.parseLong(line.group(1))),
                                line.group(2),
                                RecallHistory.Trigger.valueOf(line.group(3)),
                                line.group(4),
                                Integer.parseInt(line.group(5))))
                        .sorted(Comparator.comparing(RecallHistory.Said::time).reversed())
                        .limit(SHOWN)
                        .toList());
    }

    private Stream<Path> files(String prefix) {
        return SafeFiles.list(store.recall()).stream()
                .filter(file -> file.getFileName().toString().matches(prefix + "[\\w-]+"));
    }

    private static Instant modified(Path file) {
        return Instant.ofEpochMilli(file.toFile().lastModified());
    }
}
