package rekal.search.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.text.Normalizer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import rekal.search.InCorpus;

class SpellCheckerTest extends InCorpus {
    @Test
    void aMisspeltWordFindsItsPassageAndSaysSo() {
        String session = corpus.session("The configuration of telemetry is read by loadSettings");
        corpus.session("something else");

        for (String typo :
                List.of("configuraton", "telemtery", "etlemetry", "telemettry", "telemitry", "loadSetings")) {
            assertThat(corpus.found(typo)).as(typo).containsExactly(session);
        }
        assertThat(corpus.search("configuraton").corrections())
                .containsExactly(new SpellingCorrection("configuraton", "configuration", true));
        assertThat(corpus.search("telemetry reed").corrections()).isEmpty();
    }

    @Test
    void aFleetingVowelOrADecomposedSyllableDoesNotMatter() {
        String pictures = corpus.prompt("Уменьши размер картинок");
        String composed = corpus.prompt("재시도 간격을 줄여 주세요");
        String decomposed = corpus.prompt(Normalizer.normalize("데이터베이스 연결", Normalizer.Form.NFD));

        assertThat(corpus.found("картинка")).containsExactly(pictures);
        assertThat(corpus.found(Normalizer.normalize("재시도", Normalizer.Form.NFD)))
                .containsExactly(composed);
        assertThat(corpus.found("데이터베이스")).containsExactly(decomposed);
        assertThat(corpus.found("\"데이터베이스 연결\"")).containsExactly(decomposed);
    }

    @Test
    void accentsAndFormsOfAWordDoNotMatterInOtherLanguages() {
        Map<String, String> sessions = new LinkedHashMap<>();
        Map.of(
                        "отчет",
                        "Почини отчёт",
                        "миграция",
                        "Запусти миграцию",
                        "Gebu\u0308hrenu\u0308bersicht",
                        "Die Gebührenübersicht fehlt",
                        "λογαριασμός",
                        "Δες τους λογαριασμούς",
                        "كتاب",
                        "أين الكتاب",
                        "Rechnung",
                        "Prüfe alle Rechnungen",
                        "migración",
                        "Revisa las migraciones")
                .forEach((query, said) -> sessions.put(query, corpus.prompt(said)));

        sessions.forEach(
                (query, session) -> assertThat(corpus.found(query)).as(query).containsExactly(session));
    }
}
