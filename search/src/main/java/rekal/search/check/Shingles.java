package rekal.search.check;

import com.carrotsearch.hppc.BitMixer;
import com.carrotsearch.hppc.LongHashSet;
import java.util.List;

/** The short runs of tokens in some code. By them a line is found again, wherever it went and however it was wrapped. */
final class Shingles {
    private static final int LENGTH = 3;

    private final LongHashSet runs = new LongHashSet();

    /** Adds lines that follow each other. */
    void add(List<CodeLine> lines) {
        List<String> tokens =
                lines.stream().flatMap(line -> line.tokens().stream()).toList();
        for (int start = 0; start < tokens.size(); start++) {
            for (int end = start + 1; end <= Math.min(tokens.size(), start + LENGTH); end++) {
                runs.add(hashOf(tokens.subList(start, end)));
            }
        }
    }

    boolean have(CodeLine line) {
        List<String> tokens = line.tokens();
        int length = Math.min(LENGTH, tokens.size());
        for (int start = 0; start + length <= tokens.size(); start++) {
            if (!runs.contains(hashOf(tokens.subList(start, start + length)))) {
                return false;
            }
        }
        return true;
    }

    private static long hashOf(List<String> tokens) {
        long hash = 0;
        for (String token : tokens) {
            hash = BitMixer.mix64(hash + token.hashCode());
        }
        return hash;
    }
}
