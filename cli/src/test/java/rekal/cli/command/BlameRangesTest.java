package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import rekal.cli.InRepository;
import rekal.testkit.Output;

class BlameRangesTest extends InRepository {
    @Test
    void aRangePastTheEndIsNamedBesideTheOthers() {
        repository.commitText("Retry.java", "retry();\n".repeat(9));

        Output output = repository.rekal("blame", "-L", "50,+2", "-L", "2,3", "-L", "10", "Retry.java");

        assertThat(output.out()).hasLineCount(2);
        assertThat(output.err()).contains("-L 50,+2 is past the end", "-L 10 is past the end", "lines 1 to 9");
    }
}
