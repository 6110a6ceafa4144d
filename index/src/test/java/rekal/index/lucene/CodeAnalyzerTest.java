package rekal.index.lucene;

import static org.assertj.core.api.Assertions.assertThat;

import java.text.Normalizer;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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

    @ParameterizedTest
    @ValueSource(
            strings = {
                "картинка картинок картинки Картинками",
                "ошибка ошибок ошибке",
                "настройка настроек настройки",
                "задачка задачек",
                "список списка списков",
                "столбец столбца столбцы",
                "палец пальца",
                "число чисел",
                "узел узла узлов",
                "окно окон",
                "ядро ядер",
                "поток потока потоков",
                "сервер сервера серверов"
            })
    void theFormsOfARussianNounAreOneTerm(String forms) {
        assertThat(Set.copyOf(terms(forms))).hasSize(1);
    }

    @Test
    void otherRussianWordsStayApart() {
        assertThat(terms("бок бек блок белка строка стройка")).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(strings = {"재시도 지연", "캐시를 Redis에 저장한다", "값", "データベースのバックアップ", "настройка отчёта"})
    void decomposedTextGivesTheSameTerms(String text) {
        assertThat(terms(Normalizer.normalize(text, Normalizer.Form.NFD))).isEqualTo(terms(text));
    }

    @Test
    void halfWidthKanaGiveTheSameTerms() {
        assertThat(terms("ﾊﾞｯｸｱｯﾌﾟ")).isEqualTo(terms("バックアップ"));
    }

    private static List<String> terms(String text) {
        return CodeAnalyzer.INSTANCE.words(text).stream()
                .map(CodeAnalyzer.Word::term)
                .toList();
    }

    @Test
    void anyTextGivesOrderedWords() {
        String alphabet = "aZ9_- .中ー\u1100\u1161\u3099\u0301\ud83d\ude00\ud840\udc00\u0000İßs";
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
