package rekal.index.lucene;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CodeAnalyzerTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "getUserById|get getuserbyid user by id",
                "get_user_by_id|get getuserbyid user by id",
                "GET-USER|get getus user",
                "HTTPServer|http httpserver server",
                "userIDs|user userid id",
                "__init__ --dry-run|init dry dryrun run",
                "sha256 a3f9c2|sha256 a3f9c2",
                "Retrying cafés|retri cafe",
                "отчёт Gebu\u0308hr Ｒｅｄｉｓ ΟΔΌΣ|отчет gebuhr redi οδ",
                "src/Retry.java|src retri java",
                "用Redis缓存|用 redi 缓 缓存 存"
            })
    void splitsCodeAndProse(String text, String terms) {
        assertThat(CodeAnalyzer.INSTANCE.words(text))
                .extracting(CodeAnalyzer.Word::term)
                .containsExactly(terms.split(" "));
    }

    @Test
    void anyTextGivesOrderedWords() {
        String alphabet = "aZ9_- .中ー\u0301\ud83d\ude00\ud840\udc00\u0000İßs";
        for (long seed = 0; seed < 2000; seed++) {
            String text = new Random(seed)
                    .ints(24, 0, alphabet.length())
                    .mapToObj(i -> alphabet.substring(i, i + 1))
                    .collect(Collectors.joining());

            assertThat(CodeAnalyzer.INSTANCE.words(text))
                    .as("seed " + seed)
                    .isSortedAccordingTo(Comparator.comparingInt(CodeAnalyzer.Word::start))
                    .allMatch(word -> word.start() < word.end()
                            && word.end() <= text.length()
                            && !word.term().isEmpty());
        }
    }
}
