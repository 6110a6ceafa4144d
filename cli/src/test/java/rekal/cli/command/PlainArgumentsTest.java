package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PlainArgumentsTest {
    private static final List<String> PIECES =
            List.of("--", "-n", "3", "0", "010", "--json", "retry", "a b", "", "@file", "\"x\"", "-x", "-n=2");

    @Test
    void whatSearchTakesWithoutTheParserIsWhatTheParserGives() {
        Random random = new Random(20_292);
        int taken = 0;
        for (int round = 0; round < 300; round++) {
            List<String> arguments = random.ints(random.nextInt(5), 0, PIECES.size())
                    .mapToObj(PIECES::get)
                    .toList();
            SearchCommand plain = new SearchCommand();
            SearchCommand parsed = new SearchCommand();
            if (plain.takeIfPlain(arguments)) {
                taken++;
                Cli.parser("search", parsed).parseArgs(arguments.toArray(String[]::new));
            }
            assertThat(List.of(plain.words, plain.limit, plain.json))
                    .as(arguments.toString())
                    .isEqualTo(List.of(parsed.words, parsed.limit, parsed.json));
        }
        assertThat(taken).isGreaterThan(100);
    }
}
