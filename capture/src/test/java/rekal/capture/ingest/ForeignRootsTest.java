package rekal.capture.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ForeignRootsTest {
    private static final Set<String> FILES = Set.of("README.md", "src/README.md", "src/a.txt");

    private static List<String> moved(List<String> launches, String... paths) {
        ForeignRoots roots = new ForeignRoots(launches, List.of(paths), FILES::contains);
        return Stream.of(paths).map(path -> roots.within(path).orElse(path)).toList();
    }

    @Test
    void theRootIsFoundWhereverTheAgentWasLaunched() {
        for (String launch : List.of("/w/app", "/w/app/", "/w/app/src", "/w", "")) {
            assertThat(moved(
                            List.of(launch), "/w/app/src/a.txt", "/w/app/src/README.md", "/w/app/new.txt", "/w/app2/b"))
                    .as(launch)
                    .containsExactly("src/a.txt", "src/README.md", "new.txt", "/w/app2/b");
        }
    }

    @Test
    void anotherProjectsFileOfTheSameNameStaysOutside() {
        assertThat(moved(List.of("/w/app"), "/w/other/README.md", "/w/app/new.txt"))
                .containsExactly("/w/other/README.md", "new.txt");
    }

    @Test
    void aSessionThatMovesToAnotherWorkTreeHasTwoRoots() {
        assertThat(moved(List.of("/w/app", "/w/topic", "/tmp"), "/w/app/src/a.txt", "/w/topic/README.md", "/tmp/x"))
                .containsExactly("src/a.txt", "README.md", "/tmp/x");
    }
}
