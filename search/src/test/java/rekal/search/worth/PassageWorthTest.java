package rekal.search.worth;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static rekal.index.passage.PieceRole.ASSISTANT;
import static rekal.index.passage.PieceRole.HUMAN;
import static rekal.index.passage.PieceRole.NOTE;
import static rekal.index.passage.PieceRole.SUMMARY;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.index.passage.Piece;
import rekal.index.passage.PieceRole;
import rekal.search.statement.Cues;
import rekal.search.statement.Splitter;

class PassageWorthTest {
    private static final String NARRATION = "Let me look at the sender. Now I'll run the whole suite again.";
    private static final String REASON = "The wait is random because all clients would retry at once.";
    private static final String PLAIN = "The sender keeps each upload in a queue on disk.";

    private final PassageWorth worth = new PassageWorth(new Splitter(Cues.ENGLISH));

    private int later(PieceRole role, String text) {
        return worth.of(List.of(new Piece(7, role, null, text, 1, "")));
    }

    @Test
    void notesComeFirstThenPromptsAndReasonsThenPlainProse() {
        List<Integer> worths = List.of(
                later(NOTE, PLAIN),
                worth.of(List.of(new Piece(7, HUMAN, null, REASON))),
                later(ASSISTANT, REASON),
                later(ASSISTANT, PLAIN),
                later(SUMMARY, REASON),
                later(ASSISTANT, NARRATION));

        assertThat(worths).isSortedAccordingTo(Comparator.reverseOrder()).doesNotHaveDuplicates();
        assertThat(worths.getLast()).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                NARRATION,
                "All 31 tests pass.\nCommitted as 4f2a9c1.",
                "```go\nfunc send(upload Upload) error { return queue.Add(upload) }\n```",
                "\tat com.example.Sender.send(Sender.java:41)\n\tat com.example.Main.main(Main.java:9)",
                "src/send/queue.go:41:7\nsrc/send/retry.go:9:1"
            })
    void narrationCodeAndOutputNeedNoVector(String text) {
        assertThat(later(ASSISTANT, text)).isZero();
    }

    @Test
    void norDoesALogOrASummaryThatIsHalfCode() {
        String log = IntStream.range(0, 12)
                .mapToObj(at -> "10:00:" + at + " INFO connection " + at * 37 + " was closed by its peer")
                .collect(joining("\n"));

        assertThat(later(HUMAN, log)).isZero();
        assertThat(later(SUMMARY, PLAIN + "\n```go\nreturn queue.Add(upload, deadline)\n```"))
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Let me look at the sender. Now I'll run it all again. I'll poll instead. Let me see the other callers too.",
                "Отправитель хранит каждую загрузку в очереди на диске.",
                "发送方把每次上传保存在磁盘队列里，失败后再试3次。",
                "Opravíme chybějící závislost později, protože testy selhávají.",
                "Chúng ta sửa lỗi này sau vì bài kiểm tra thất bại.",
                "Die Warteschlange überlebt einen Neustart, größere Dateien ausgenommen.",
                "`Sender.send` keeps each upload in `queue/pending` for 30 days."
            })
    void oneReasonOrProseInAnyLanguageGetsOne(String text) {
        assertThat(later(ASSISTANT, text)).isPositive();
    }

    @Test
    void soDoesAPromptAmongNarrationAndASessionsOpening() {
        Piece narration = new Piece(7, ASSISTANT, null, NARRATION);

        assertThat(worth.of(List.of(narration, new Piece(8, HUMAN, null, "Let's use Redis"))))
                .isPositive();
        assertThat(worth.of(List.of(narration, new Piece(8, HUMAN, null, "yes, go ahead"))))
                .isZero();
        assertThat(worth.of(List.of(new Piece(0, ASSISTANT, null, NARRATION)))).isPositive();
    }
}
