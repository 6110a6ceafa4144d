package rekal.search.report;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.LongHashSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import rekal.capture.git.History;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.session.Hashes;
import rekal.index.link.Attribution;
import rekal.index.link.EditCatalog;
import rekal.index.link.Evidence;
import rekal.index.link.LinkedCommit;
import rekal.index.link.Links;
import rekal.index.link.WrittenLines;

/** Counts the lines of each change that an agent wrote, and those of them that HEAD has. It reads no diff. */
public final class Authorship {

    private final int[] written;
    private final int[] alive;

    /** The linked commits are newest first, so that a line that was added twice is alive for the later one. */
    Authorship(
            History history,
            String head,
            EditCatalog catalog,
            Links links,
            CommitTable table,
            List<CommitRecord> linked) {
        written = new int[table.paths.size()];
        alive = new int[written.length];
        Map<String, List<EditCatalog.Authored>> edits = editsByHome(catalog, links);

        Map<String, IntIntHashMap> present = new HashMap<>();
        history.files(
                head,
                linked.stream()
                        .flatMap(commit -> commit.files().stream())
                        .map(CommitRecord.Change::path)
                        .filter(edits::containsKey)
                        .flatMap(path -> links.homesOf(path).stream())
                        .distinct()
                        .toList(),
                (path, text) -> present.put(path, linesOf(path, text, edits.getOrDefault(path, List.of()))));
        for (CommitRecord commit : linked) {
            LinkedCommit link = requireNonNull(links.commits().get(commit.sha()));
            int number = table.firstChange(table.commit(CommitGraph.idOf(commit.sha())));
            for (CommitRecord.Change change : commit.files()) {
                int[] lines = agentLines(change, link, edits.getOrDefault(change.path(), List.of()));
                List<IntIntHashMap> homes = links.homesOf(change.path()).stream()
                        .filter(present::containsKey)
                        .map(present::get)
                        .toList();
                written[number] = lines.length;
                alive[number++] = take(lines, homes);
            }
        }
    }

    /** The edits of each file, including those whose lines have moved there. */
    private static Map<String, List<EditCatalog.Authored>> editsByHome(EditCatalog catalog, Links links) {
        Map<String, List<EditCatalog.Authored>> edits = new HashMap<>();
        for (EditCatalog.Member member : catalog.members()) {
            for (CodeChanges.Edit edit : member.work().edits()) {
                for (String home : links.homesOf(edit.path())) {
                    edits.computeIfAbsent(home, _ -> new ArrayList<>()).add(new EditCatalog.Authored(member, edit));
                }
            }
        }
        return edits;
    }

    /** The added lines that a linked family wrote, in the form in which it wrote them. */
    private static int[] agentLines(CommitRecord.Change change, LinkedCommit commit, List<EditCatalog.Authored> edits) {
        IntHashSet theirs = new IntHashSet();
        for (EditCatalog.Authored authored : edits) {
            boolean linkedByLines = commit.of(authored.member().family())
                    .filter(link -> link.evidence().contains(Evidence.LINES))
                    .isPresent();
            if (linkedByLines && Attribution.precedes(authored.edit(), commit)) {
                Arrays.stream(authored.edit().lines()).forEach(line -> theirs.add((int) line));
            }
        }
        return Arrays.stream(change.lines())
                .map(line -> theirs.contains(line) ? line : commit.respelt().getOrDefault(line, line))
                .filter(theirs::contains)
                .toArray();
    }

    /** How often a file has each line, as the edits wrote it. */
    private static IntIntHashMap linesOf(String path, String text, List<EditCatalog.Authored> edits) {
        LongHashSet written = new LongHashSet();
        edits.forEach(authored -> written.addAll(authored.edit().lines()));
        IntIntHashMap counts = new IntIntHashMap();
        WrittenLines.in(path, text, written).forEach(line -> counts.addTo((int) Hashes.text(line), 1));
        return counts;
    }

    /** Counts the lines that the files have, and removes them there, so that no line of HEAD counts twice. */
    private static int take(int[] lines, List<IntIntHashMap> files) {
        int found = 0;
        for (int line : lines) {
            for (IntIntHashMap file : files) {
                if (file.get(line) > 0) {
                    file.addTo(line, -1);
                    found++;
                    break;
                }
            }
        }
        return found;
    }

    int written(int change) {
        return written[change];
    }

    int alive(int change) {
        return alive[change];
    }
}
