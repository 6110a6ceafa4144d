package rekal.bench.quality;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import rekal.bench.corpus.Question;

class ScoreboardTest {
    @Test
    void scoresAnswerableQuestionsByTheirFirstRightSession() {
        Question question = new Question("q", "why", Set.of("a", "b"), Set.of());
        Scoreboard board = new Scoreboard();
        board.add(
                "system",
                List.of(
                        Answer.of(question, List.of("a"), 0),
                        Answer.of(question, List.of("x", "b", "a"), 0),
                        Answer.of(question, List.of("x"), 0),
                        Answer.of(question, List.of(), 0),
                        Answer.of(new Question("q", "none", Set.of(), Set.of()), List.of("a"), 0)));

        assertThat(board.bySystemAndKind("set").replaceAll(" \\(.*?\\)", ""))
                .contains("| system | all | 4 | 0.250 | 0.500 | 0.375 |");
    }

    @Test
    void theIntervalOfAFairCoinIsTwoStandardErrorsWide() {
        assertThat(Scoreboard.estimate(IntStream.range(0, 400).boxed().toList(), number -> number % 2))
                .isEqualTo("0.500 (0.45 to 0.55)");
    }
}
