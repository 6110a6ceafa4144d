package rekal.index.passage;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.session.Role;

class PackerTest {
    @Test
    void packingOnFromTheLastPassageEqualsPackingAllAtOnce() {
        for (long seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            List<StoredTurn> turns = IntStream.range(0, 12)
                    .mapToObj(index -> new StoredTurn(
                            index,
                            Role.HUMAN,
                            ("w" + index + (random.nextBoolean() ? " " : "😀"))
                                    .repeat(1 + random.nextInt(random.nextBoolean() ? 30 : 600)),
                            Instant.ofEpochSecond(index * 600L),
                            false))
                    .toList();
            List<Passage> grown =
                    new ArrayList<>(Packer.turns(turns.subList(0, 1 + random.nextInt(11)), Passage.Start.FIRST));
            Passage.Start last = grown.removeLast().start();
            grown.addAll(Packer.turns(turns.subList(last.item(), turns.size()), last));

            assertThat(grown).as("seed " + seed).isEqualTo(Packer.turns(turns, Passage.Start.FIRST));
            assertThat(grown).allMatch(passage -> Passage.text(passage.pieces()).length() <= Packer.MAX_CHARACTERS);
            assertThat(grown.stream()
                            .map(passage -> Passage.text(passage.pieces()))
                            .collect(Collectors.joining())
                            .replaceAll("\\s", ""))
                    .isEqualTo(turns.stream()
                            .map(StoredTurn::content)
                            .collect(Collectors.joining())
                            .replaceAll("\\s", ""));
        }
    }
}
