package rekal.editors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.nio.file.Path;
import java.util.List;
import rekal.bench.corpus.Corpus;
import rekal.bench.corpus.LabelledLine;
import rekal.bench.corpus.Phrase;
import rekal.bench.corpus.Recordings;
import rekal.bench.measure.Driver;

/** entireio/cli with its published sessions and the built rekal, in a scratch home. Only {@code mvn verify -Peditors} uses it. */
record Staged(Driver driver) implements AutoCloseable {
    static final Path CHECKOUT = Path.of(System.getProperty("rekal.root"));
    static final Path PROGRAM = CHECKOUT.resolve("dist/target/rekal/bin/rekal");

    /** A line whose model-labelled reason {@code why} finds. */
    record Line(Path file, int number, List<Phrase> reason) {
        void assertExplainedBy(String hover) {
            assertThat(Phrase.anyIn(reason, hover))
                    .as("the reason is in: %s", hover)
                    .isTrue();
        }
    }

    static Staged in(Path folder) {
        String given = System.getProperty("rekal.clone", "");
        assumeFalse(given.isBlank(), "needs -Drekal.clone=DIR, a clone of entireio/cli");
        Path clone = Path.of(given).toAbsolutePath();
        Driver driver = new Driver(
                Corpus.obtain(folder.resolve("real"), clone, corpus -> Recordings.stage(clone, corpus)),
                PROGRAM.toString());
        driver.set("rekal.model", "none");
        driver.rekal("init");
        driver.warm();
        return new Staged(driver);
    }

    Line explainedLine() {
        LabelledLine line = LabelledLine.all().stream()
                .filter(each -> each.kind().equals("written")
                        && Phrase.anyIn(
                                each.phrases(),
                                driver.rekal("why", each.target()).output()))
                .findFirst()
                .orElseThrow();
        String[] place = line.target().split(":");
        return new Line(driver.corpus().repository().resolve(place[0]), Integer.parseInt(place[1]), line.phrases());
    }

    @Override
    public void close() {
        driver.close();
    }
}
