package rekal.index.lucene;

import java.util.Locale;
import java.util.Set;

/** The English words that every question has. They are indexed, so that phrases can hold them. */
public final class StopWords {
    private static final Set<String> WORDS = Set.of("""
            a about after again also am an and any are as at be because been before being both but by can could d did didn \
            do does doesn doing don for from had has have he her here him his how i if in into is isn it its just ll m me \
            my no not of on or our re s she should so some such t than that the their them then there these they this those to us \
            ve was wasn we were what when where which while who whom whose why will with would you your""".split(" "));

    private StopWords() {}

    public static boolean has(CodeAnalyzer.Word word, String text) {
        return WORDS.contains(text.substring(word.start(), word.end()).toLowerCase(Locale.ROOT));
    }
}
