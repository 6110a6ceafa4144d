package rekal.index.link;

import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.LongHashSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rekal.capture.git.Patch;
import rekal.capture.session.Hashes;

/**
 * Matches consecutive lines of a file to the lines that edits wrote, even if a formatter has {@linkplain LineVariants
 * changed}, wrapped or joined them. Lines here are without white space. For one thread.
 */
public final class WrittenLines {
    /** A written line of this weight is taken as it stands, and not for a piece of another. */
    private static final float WHOLE = 0.4f;

    /** A formatter may have broken one line into so many. */
    private static final int MAX_WRAPPED = 6;

    /** Some formatters add one when they break a list. */
    private static final Pattern TRAILING_COMMA = Pattern.compile(",(?=[)\\]}])");

    private static final int MAX_JOINED_LENGTH = 200;

    /** What a formatter usually breaks a line after, and before. */
    private static final String BREAKS_AFTER = "([{,=+&|?:>";

    private static final String BREAKS_BEFORE = ")]}.+&|?:";

    private final String path;
    private final List<String> lines;
    private final LongHashSet written;
    private final boolean anyBreak;
    private final IntObjectHashMap<String> wrapped = new IntObjectHashMap<>();

    /** {@code written} has the hashes of what edits wrote to the file. */
    public WrittenLines(String path, List<String> lines, LongHashSet written) {
        this(path, lines, written, true);
    }

    /**
     * With {@code anyBreak}, a line may have been broken anywhere. That is several times slower, so counts over many
     * files go without.
     */
    private WrittenLines(String path, List<String> lines, LongHashSet written, boolean anyBreak) {
        this.anyBreak = anyBreak;
        this.path = path;
        this.lines = lines;
        this.written = written;
    }

    /** As the constructor, but a line is taken to be broken only where formatters break it. */
    public static WrittenLines ofUsualBreaks(String path, List<String> lines, LongHashSet written) {
        return new WrittenLines(path, lines, written, false);
    }

    /** Every written line that a file's text has, once for each of its lines that stands for it. */
    public static Stream<String> in(String path, String text, LongHashSet written) {
        List<String> lines =
                text.lines().map(Hashes::dense).filter(line -> !line.isEmpty()).toList();
        WrittenLines file = ofUsualBreaks(path, lines, written);
        return IntStream.range(0, lines.size()).mapToObj(file::writtenAt).flatMap(List::stream);
    }

    /** See {@link LinkedCommit#respelt}. */
    static Map<Integer, Integer> respelt(Patch patch, Map<String, LongHashSet> writtenByPath) {
        Map<Integer, Integer> respelt = new HashMap<>();
        for (Patch.FilePatch change : patch.files()) {
            LongHashSet written = writtenByPath.get(change.path());
            if (written == null) {
                continue;
            }
            WrittenLines added = ofUsualBreaks(change.path(), change.added(), written);
            for (int at = 0; at < change.added().size(); at++) {
                String line = change.added().get(at);
                List<String> found = added.writtenAt(at);
                if (!found.isEmpty() && !found.getFirst().equals(line)) {
                    respelt.put((int) Hashes.text(line), (int) Hashes.text(found.getFirst()));
                }
            }
        }
        return respelt;
    }

    /** Those of the {@link #candidates} that were written, best first. */
    public List<String> writtenAt(int at) {
        List<String> found = new ArrayList<>(candidates(at));
        found.removeIf(line -> !wasWritten(line));
        return found;
    }

    /** What a line may have been written as, best first: a longer line that was broken, itself, or the lines that were joined to it. */
    public List<String> candidates(int at) {
        String own = LineVariants.asWritten(path, lines.get(at), written);
        if (written.isEmpty() || (wasWritten(own) && LineWeights.weight(own) >= WHOLE)) {
            return List.of(own);
        }
        int start = at;
        while (start > 0 && start > at - MAX_WRAPPED + 1 && continuesOnNext(start - 1)) {
            start--;
        }
        int end = at;
        while (end + 1 < lines.size() && end < at + MAX_WRAPPED - 1 && continuesOnNext(end)) {
            end++;
        }
        for (int first = at; first >= start; first--) {
            for (int last = Math.max(at, first + 1); last <= end && last < first + MAX_WRAPPED; last++) {
                String whole = joined(first, last);
                if (!whole.isEmpty()) {
                    return List.of(whole, own);
                }
            }
        }
        List<String> found = new ArrayList<>(partsOf(own));
        found.remove(own);
        found.sort(Comparator.comparingInt(String::length).reversed());
        found.addFirst(own);
        return found;
    }

    /** Whether a line and the next may have been one. */
    private boolean continuesOnNext(int at) {
        String line = lines.get(at);
        return anyBreak
                || isUsualBreak(
                        line.charAt(line.length() - 1), lines.get(at + 1).charAt(0));
    }

    private static boolean isUsualBreak(char before, char after) {
        return BREAKS_AFTER.indexOf(before) >= 0 || BREAKS_BEFORE.indexOf(after) >= 0;
    }

    private boolean wasWritten(String line) {
        return written.contains(Hashes.text(line));
    }

    /**
     * The written line that a range of the file's lines was wrapped from; empty if there is none. Cached, since each
     * line of the range asks.
     */
    private String joined(int first, int last) {
        int place = first * MAX_WRAPPED + last - first;
        String known = wrapped.get(place);
        if (known == null) {
            String whole = LineVariants.unmarked(String.join("", lines.subList(first, last + 1)));
            known = LineVariants.find(written, whole).orElse("");
            if (known.isEmpty() && (whole.contains(",)") || whole.contains(",]") || whole.contains(",}"))) {
                known = LineVariants.find(written, TRAILING_COMMA.matcher(whole).replaceAll(""))
                        .orElse("");
            }
            wrapped.put(place, known);
        }
        return known;
    }

    /** Written lines that make up a line; none if there is no such way. */
    private List<String> partsOf(String line) {
        // By length: a way to make up that much of the line.
        Map<Integer, List<String>> reached = new HashMap<>(Map.of(0, List.of()));
        for (int from = 0; from < line.length() && line.length() <= MAX_JOINED_LENGTH; from++) {
            List<String> before = reached.get(from);
            for (int to = from + 1; before != null && to <= line.length(); to++) {
                boolean mayEnd = anyBreak || to == line.length() || isUsualBreak(line.charAt(to - 1), line.charAt(to));
                if (mayEnd && wasWritten(line.substring(from, to))) {
                    String part = line.substring(from, to);
                    reached.putIfAbsent(
                            to, Stream.concat(before.stream(), Stream.of(part)).toList());
                }
            }
        }
        return reached.getOrDefault(line.length(), List.of());
    }
}
