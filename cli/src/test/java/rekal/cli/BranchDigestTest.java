package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.junit.jupiter.api.Test;
import rekal.testkit.ClaudeTranscript;

class BranchDigestTest extends Workshop {
    private List<String> statements(String... arguments) {
        return repository
                .rekal(Stream.concat(Stream.of("digest"), Stream.of(arguments)).toArray(String[]::new))
                .succeeded()
                .out()
                .lines()
                .filter(line -> line.startsWith("- ["))
                .map(line -> line.substring(line.indexOf("] ") + 2))
                .toList();
    }

    @Test
    void aPageOfShortSessionsHasAllThatTheirOwnHave() {
        repository.git("switch", "--quiet", "--create", "topic");
        ClaudeTranscript retry = writes(
                        next(repository.claude()).human("Webhook deliveries get lost during outages."),
                        "Retry.java",
                        RETRY)
                .assistant("I rejected a fixed delay, which would stampede.");
        commit("Retry");
        ClaudeTranscript cache = writes(
                        next(repository.claude()).human("The account lookup is slow on every request."),
                        "Cache.java",
                        CACHE)
                .assistant("Still open: eviction of old entries is not implemented yet.");
        commit("Cache");
        repository.checkpoint();
        List<String> own = Stream.of(retry, cache)
                .flatMap(session -> statements(session.id).stream())
                .toList();

        assertThat(own).hasSize(4);
        assertThat(statements("main..topic")).containsExactlyInAnyOrderElementsOf(own);
        assertThat(statements("--since", "2026-01-01")).containsExactlyInAnyOrderElementsOf(own);
        assertThat(repository.json("digest", "main..topic", "--budget", "50").text("text"))
                .hasSizeLessThanOrEqualTo(200);
    }

    @Test
    void noReferenceIsLiveInMarkdown() {
        String address = "https://github.com/acme/shop/issues/7";
        List<String> references = List.of(
                address,
                "<https://gitlab.example/a/b/-/merge_requests/7>",
                "[it](https://github.com/acme/shop/pull/7)",
                "www.github.com/acme/shop/issues/7",
                "#7",
                "(gh-7)",
                "acme/shop#7",
                "!7",
                "ENG-7",
                "\\#7",
                "`a|b #7`",
                "`x`#7`y`",
                "_@bob_",
                "感谢@acme/bob");
        repository.git("switch", "--quiet", "--create", "topic");
        ClaudeTranscript session = next(repository.claude()).human("Please add retries, which fixes " + address + ".");
        references.forEach(reference -> session.assistant("This fixes " + reference + " because the delay is capped."));
        writes(session.assistant("/close"), "@bob/#7.java", RETRY);
        commit("Retry, because that fixes #7");
        repository.checkpoint();

        assertThat(repository.rekal("digest", "main..topic", "--markdown").out())
                .contains("fixes `" + address + "`.");
        for (String command : List.of(
                "digest main..topic --markdown",
                "digest --markdown " + session.id,
                "export " + session.id,
                "export main..topic",
                "report --markdown")) {
            String prose = HtmlRenderer.builder()
                    .build()
                    .render(Parser.builder()
                            .build()
                            .parse(repository
                                    .rekal(command.split(" "))
                                    .succeeded()
                                    .out()))
                    .replaceAll("<code>.*?</code>", " ");
            assertThat(prose).as(command).doesNotContain("/7", "#7", "-7", "!7", "@", "/close", "<a ");
        }
    }
}
