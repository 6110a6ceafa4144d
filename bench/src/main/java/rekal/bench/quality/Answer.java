package rekal.bench.quality;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import rekal.bench.corpus.Question;

/**
 * How one system did on one question.
 *
 * @param rank the place of the first right session, from 1; zero if none is among the first {@link #DEPTH}
 * @param turnShown whether the first five results quote the answering turn
 * @param tokens the length of the default text output; zero for a system that has none
 * @param ranksWithout by signal, the rank when the same results are sorted without its share
 */
record Answer(
        Question question, int rank, boolean turnShown, int tokens, boolean weak, Map<String, Integer> ranksWithout) {
    static final int DEPTH = 20;

    static Answer of(Question question, List<String> sessions, int tokens) {
        return new Answer(question, rankIn(sessions, question), false, tokens, false, Map.of());
    }

    static int rankIn(List<String> sessions, Question question) {
        return 1
                + IntStream.range(0, sessions.size())
                        .filter(at -> question.sessions().contains(sessions.get(at)))
                        .findFirst()
                        .orElse(-1);
    }

    Answer without(String signal) {
        return new Answer(question, ranksWithout.getOrDefault(signal, rank), false, 0, false, Map.of());
    }

    double hit(int within) {
        return rank > 0 && rank <= within ? 1 : 0;
    }

    double reciprocalRank() {
        return rank == 0 ? 0 : 1.0 / rank;
    }
}
