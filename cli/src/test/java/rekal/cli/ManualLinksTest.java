package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rekal.testkit.Sandbox;

class ManualLinksTest {
    @Test
    void everyLinkOfTheManualLeadsSomewhere() {
        Path root = Path.of(System.getProperty("rekal.root"));
        Stream.concat(Stream.of(root.resolve("README.md")), Sandbox.filesIn(root.resolve("docs")).stream())
                .filter(page -> page.toString().endsWith(".md"))
                .forEach(page -> Pattern.compile("]\\((?!https:)([^)#]*)(?:#([^)]*))?\\)")
                        .matcher(Sandbox.read(page))
                        .results()
                        .forEach(link -> {
                            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                            assertThat(target).as(page + link.group()).exists();
                            if (link.group(2) != null) {
                                assertThat(Sandbox.read(target)
                                                .lines()
                                                .filter(line -> line.startsWith("#"))
                                                .map(heading -> heading.toLowerCase(Locale.ROOT)
                                                        .replaceAll("^#+ |[^\\w -]", "")
                                                        .replace(' ', '-')))
                                        .as(page + link.group())
                                        .contains(link.group(2));
                            }
                        }));
    }
}
