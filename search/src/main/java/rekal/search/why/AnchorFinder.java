package rekal.search.why;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongFloatHashMap;
import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import rekal.capture.ledger.StoredNote;
import rekal.capture.session.Hashes;
import rekal.index.link.LineWeights;
import rekal.index.link.WrittenLines;
import rekal.search.quote.Ranker;
import rekal.search.quote.Threshold;

/**
 * Finds the lines of notes in one version of a file, by their content. Of equal lines, the neighbours tell which is meant. Line
 * numbers decide only where those are equal too. For one thread.
 */
final class AnchorFinder {
    /** So many lines on each side of a line are compared. */
    private static final int NEIGHBOURS = 3;

    /** So many lines may have been added between two lines of a range. */
    private static final int MOST_ADDED = 30;

    /** Undoing a formatter is slow, so it is done only so near to the start of the code in question. */
    private static final int REFORMATTED = 60;

    /** A guess by number alone may be so far off. */
    private static final int MOST_DRIFT = 2;

    /** The places, among the lines that are not blank, that suit one line of an anchor best. */
    private record Match(int offset, long hash, List<Integer> places, double strength) {}

    private final double distinctive = Ranker.LINE_NOTE.threshold(Threshold.DISTINCTIVE_LINES);
    private final double anyNeighbour = Ranker.LINE_NOTE.threshold(Threshold.ANY_NEIGHBOUR);
    private final CodePlace code;

    /** Of each line that is not blank, its number and the hashes that it may stand for, its own first. */
    private final IntArrayList numbers = new IntArrayList();

    private final List<long[]> hashes = new ArrayList<>();
    private final LongObjectHashMap<List<Integer>> places = new LongObjectHashMap<>();
    private final LongFloatHashMap weights = new LongFloatHashMap();
    private final Map<StoredNote.Anchor, List<Match>> matches = new HashMap<>();

    /** {@code anchors} are all that will be looked for. */
    AnchorFinder(CodePlace code, List<StoredNote.Anchor> anchors) {
        this.code = code;
        LongHashSet wanted = new LongHashSet();
        anchors.forEach(anchor -> wanted.addAll(anchor.hashes()));
        List<String> lines = new ArrayList<>();
        for (int at = 0; at < code.file().size(); at++) {
            String line = Hashes.dense(code.file().get(at));
            if (!line.isEmpty()) {
                lines.add(line);
                numbers.add(at + 1);
            }
        }
        WrittenLines written = WrittenLines.ofUsualBreaks(code.path(), lines, wanted);
        for (int at = 0; at < lines.size(); at++) {
            Set<String> forms = new LinkedHashSet<>(List.of(lines.get(at)));
            if (Math.abs(numbers.get(at) - code.first()) <= REFORMATTED) {
                forms.addAll(written.writtenAt(at));
            }
            add(forms, wanted);
        }
    }

    private void add(Set<String> forms, LongHashSet wanted) {
        long[] own = new long[forms.size()];
        int count = 0;
        for (String form : forms) {
            long hash = Hashes.text(form);
            own[count++] = hash;
            if (wanted.contains(hash)) {
                places.putIfAbsent(hash, new ArrayList<>());
                places.get(hash).add(hashes.size());
                weights.put(hash, LineWeights.weight(form));
            }
        }
        hashes.add(own);
    }

    /**
     * The numbers of the lines that an anchor covers: its own, and those between them.
     *
     * @param siblings the anchors of the same commit and file, which tell how far its lines have shifted
     * @param trusted whether a common line counts even with no neighbour
     */
    BitSet linesOf(StoredNote.Anchor anchor, List<StoredNote.Anchor> siblings, boolean trusted) {
        List<Match> found = matchesOf(anchor);
        boolean anyDistinctive = found.stream().anyMatch(match -> match.strength() >= distinctive);
        BitSet own = new BitSet();
        for (Match match : found) {
            if (match.strength() >= distinctive || (trusted && !anyDistinctive)) {
                choose(match, anchor, siblings).ifPresent(place -> mark(place, match.hash(), own));
            }
        }
        BitSet covered = (BitSet) own.clone();
        int reach = anchor.last() == anchor.first() ? 0 : anchor.last() - anchor.first() + MOST_ADDED;
        for (int line = own.nextSetBit(0); line >= 0; line = own.nextSetBit(line + 1)) {
            int next = own.nextSetBit(line + 1);
            if (next >= 0 && next - line <= reach) {
                covered.set(line, next);
            }
        }
        return covered;
    }

    /** Whether the line of a number is like one of an anchor's, wherever that stands. */
    boolean isLikeALineOf(StoredNote.Anchor anchor, int number) {
        int place = Arrays.binarySearch(numbers.buffer, 0, numbers.size(), number);
        return place >= 0 && Arrays.stream(anchor.hashes()).anyMatch(hash -> has(place, hash));
    }

    /** With the lines that a formatter broke off. */
    private void mark(int place, long hash, BitSet lines) {
        lines.set(numbers.get(place));
        for (int step : new int[] {-1, 1}) {
            for (int at = place + step; has(at, hash) && hashes.get(at)[0] != hash; at += step) {
                lines.set(numbers.get(at));
            }
        }
    }

    private boolean has(int place, long hash) {
        if (place < 0 || place >= hashes.size()) {
            return false;
        }
        for (long own : hashes.get(place)) {
            if (own == hash) {
                return true;
            }
        }
        return false;
    }

    /** Common lines within an anchor need no match, since they lie between others. */
    private List<Match> matchesOf(StoredNote.Anchor anchor) {
        return matches.computeIfAbsent(anchor, _ -> {
            long[] lines =
                    Arrays.stream(anchor.hashes()).filter(places::containsKey).toArray();
            return IntStream.range(0, lines.length)
                    .filter(at -> at == 0 || at == lines.length - 1 || weights.get(lines[at]) >= distinctive / 2)
                    .mapToObj(at -> matchOf(lines, at))
                    .toList();
        });
    }

    private Match matchOf(long[] lines, int offset) {
        long hash = lines[offset];
        List<Integer> best = new ArrayList<>();
        double most = 0;
        for (int place : places.get(hash)) {
            // The pieces of one broken line are one place.
            if (has(place - 1, hash) && hashes.get(place)[0] != hash) {
                continue;
            }
            double support = support(lines, offset, place, -1) + support(lines, offset, place, 1);
            if (support > most) {
                most = support;
                best.clear();
            }
            if (support == most) {
                best.add(place);
            }
        }
        return new Match(offset, hash, best, weights.get(hash) + most);
    }

    /** How well the lines on one side of a place agree with the anchor's. Near ones count more, and one that has shifted half. */
    private double support(long[] lines, int offset, int place, int step) {
        double sum = 0;
        for (int inAnchor = 1; inAnchor <= NEIGHBOURS; inAnchor++) {
            int at = offset + step * inAnchor;
            double agreement = 0;
            for (int inFile = 1; inFile <= NEIGHBOURS && at >= 0 && at < lines.length; inFile++) {
                if (has(place + step * inFile, lines[at])) {
                    int distance = inFile == inAnchor ? inAnchor : 2 * inAnchor;
                    agreement = Math.max(agreement, (weights.get(lines[at]) + anyNeighbour) / distance);
                }
            }
            sum += agreement;
        }
        return sum;
    }

    private Optional<Integer> choose(Match match, StoredNote.Anchor anchor, List<StoredNote.Anchor> siblings) {
        if (match.places().size() == 1) {
            return Optional.of(match.places().getFirst());
        }
        int then = Math.min(anchor.last(), anchor.first() + match.offset());
        Optional<Integer> shift = siblings.stream()
                .sorted(Comparator.comparingInt(other -> Math.abs(other.first() - anchor.first())))
                .flatMap(other -> shiftOf(other).stream())
                .findFirst();
        int expected = then + shift.orElseGet(this::shiftByBlame);
        return match.places().stream()
                .min(Comparator.comparingInt(place -> Math.abs(numbers.get(place) - expected)))
                .filter(place -> shift.isPresent() || Math.abs(numbers.get(place) - expected) <= MOST_DRIFT);
    }

    private Optional<Integer> shiftOf(StoredNote.Anchor anchor) {
        return matchesOf(anchor).stream()
                .filter(match -> match.places().size() == 1 && match.strength() >= distinctive)
                .findFirst()
                .map(match -> numbers.get(match.places().getFirst()) - anchor.first() - match.offset());
    }

    private int shiftByBlame() {
        return code.blames().stream()
                .findFirst()
                .map(line -> line.number() - line.numberThen())
                .orElse(0);
    }
}
