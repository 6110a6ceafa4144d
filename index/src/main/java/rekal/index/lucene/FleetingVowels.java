package rekal.index.lucene;

import java.util.regex.Pattern;

/**
 * Many Russian nouns have a vowel before their last consonant only in the form without an ending: картинок and картинка, столбец and
 * столбца. Lucene's stemmers cut only endings, and so give those two stems.
 */
final class FleetingVowels {
    /** The vowel, or the ь that the other forms have in its place, as in палец and пальца. A stem's only vowel stays. */
    private static final Pattern AFTER_CONSONANT =
            Pattern.compile("(?<=[аеиоуыэюя][^аеиоуыэюя]{1,5})[оеь](?=[кцлнр]$)");

    /** Here the other forms have й: настроек and настройка. */
    private static final Pattern AFTER_VOWEL = Pattern.compile("(?<=[аеиоуыэюя])е(?=[кц]$)");

    private FleetingVowels() {}

    /** It also drops a vowel that all forms have, which does no harm: they all lose it. */
    static String drop(String stem) {
        return AFTER_VOWEL
                .matcher(AFTER_CONSONANT.matcher(stem).replaceFirst(""))
                .replaceFirst("й");
    }
}
