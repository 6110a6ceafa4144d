package rekal.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SubtaskTest {
    @Test
    void eachRunsOnceAndTheResultsKeepTheirOrder() throws IOException {
        AtomicInteger runs = new AtomicInteger();
        List<Integer> numbers = IntStream.range(0, 500).boxed().toList();

        List<Integer> results = Subtask.joinAll(numbers.stream()
                .map(number -> new Subtask<>(() -> {
                            runs.incrementAndGet();
                            return number;
                        })
                        .fork())
                .toList());

        assertThat(results).isEqualTo(numbers);
        assertThat(runs).hasValue(numbers.size());
    }

    /** A reader of the index tells damage by the kind of the failure. */
    @Test
    void aFailureReachesTheSearchAsItWasThrown() {
        IOException failure = new IOException("torn");
        Subtask<String> failing = new Subtask<>(() -> {
            throw failure;
        });

        assertThatThrownBy(failing.fork()::join).isSameAs(failure);
    }
}
