package rekal.search.query;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.lucene.index.Term;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.util.BytesRef;
import org.apiguardian.api.API;
import rekal.index.lucene.CodeAnalyzer;
import rekal.index.lucene.Documents;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.StopWords;
import rekal.index.passage.Passage;
import rekal.index.passage.Voice;

/**
 * A query in which each word that occurs nowhere, and is not English, has given way to the commonest word one slip of the finger away, or to another form of itself.
 *
 * <p>The index holds stems, and a slip can change a stem by many letters, so Lucene's fuzzy matching would miss it. Here
 * the word is varied first and stemmed afterwards.
 */
@API(status = INTERNAL)
public record SpellChecker(String text, List<SpellingCorrection> corrections) {
    private static final int SHORTEST = 4;
    private static final int LONGEST = 30;
    private static final int MAX_TRIES = 8;
    private static final int MAX_READ = 24;

    /** A shorter word shares a stem with some variant by chance. */
    private static final int TELLING_LENGTH = 8;

    /** A word that any of the snapshots has is left alone. The first that has a likely word for it decides. */
    public static SpellChecker of(String query, List<IndexSnapshot> snapshots) throws IOException {
        StringBuilder text = new StringBuilder();
        List<SpellingCorrection> corrections = new ArrayList<>();
        int copied = 0;
        int tries = 0;
        for (CodeAnalyzer.Word word : CodeAnalyzer.INSTANCE.words(query)) {
            String typed = query.substring(word.start(), word.end());
            if (word.joined()
                    || !isPlainWord(typed)
                    || StopWords.has(word, query)
                    || isKnown(word.term(), snapshots)
                    || EnglishWords.has(typed.toLowerCase(Locale.ROOT))) {
                continue;
            }
            Optional<String> meant = Optional.empty();
            for (IndexSnapshot snapshot : tries++ < MAX_TRIES ? snapshots : List.<IndexSnapshot>of()) {
                meant = meant.isPresent() ? meant : meant(typed.toLowerCase(Locale.ROOT), word.term(), snapshot);
            }
            if (meant.isPresent()) {
                SpellingCorrection correction =
                        new SpellingCorrection(typed, inCaseOf(typed, meant.get()), !ParsedQuery.isQuoted(query, word.start()));
                corrections.add(correction);
                text.append(query, copied, word.start()).append(correction.applied() ? correction.meant() : typed);
                copied = word.end();
            }
        }
        return new SpellChecker(
                text.append(query, copied, query.length()).toString(),
                corrections.stream().distinct().toList());
    }

    private static boolean isPlainWord(String word) {
        return word.length() >= SHORTEST
                && word.length() <= LONGEST
                && word.chars().allMatch(c -> Character.UnicodeScript.of(c) == Character.UnicodeScript.LATIN);
    }

    private static boolean isKnown(String term, List<IndexSnapshot> snapshots) throws IOException {
        for (IndexSnapshot snapshot : snapshots) {
            if (isKnown(term, snapshot)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isKnown(String term, IndexSnapshot snapshot) throws IOException {
        for (Voice voice : Voice.values()) {
            if (snapshot.reader().docFreq(new Term(Documents.field(voice), term)) > 0) {
                return true;
            }
        }
        return snapshot.reader().docFreq(new Term(Documents.TITLE, term)) > 0;
    }

    private static Optional<String> meant(String word, String term, IndexSnapshot snapshot) throws IOException {
        Optional<String> found = word.chars().allMatch(c -> c < 128) ? nearest(word, snapshot) : Optional.empty();
        for (String form : found.isPresent() ? Set.<String>of() : OtherForms.of(term, snapshot)) {
            found = found.isPresent() ? found : asWritten(form, Set.of(), snapshot);
        }
        return found;
    }

    private static Optional<String> nearest(String word, IndexSnapshot snapshot) throws IOException {
        Set<String> variants = variants(word);
        NavigableSet<BytesRef> stems = new TreeSet<>();
        CodeAnalyzer.INSTANCE
                .words(String.join(" ", variants))
                .forEach(variant -> stems.add(new BytesRef(variant.term())));
        Map<String, Integer> counts = new TreeMap<>();
        for (IndexSnapshot.Leaf leaf : snapshot.leaves()) {
            for (Voice voice : Voice.values()) {
                count(
                        stems,
                        Terms.getTerms(leaf.reader(), Documents.field(voice)).iterator(),
                        counts);
            }
        }
        for (String stem : counts.keySet().stream()
                .sorted(Comparator.comparing(counts::get).reversed())
                .toList()) {
            Optional<String> written = asWritten(stem, variants, snapshot)
                    .filter(found -> variants.contains(found) || word.length() >= TELLING_LENGTH);
            if (written.isPresent()) {
                return written;
            }
        }
        return Optional.empty();
    }

    /** With one letter dropped, added, changed or swapped. People rarely miss the first, and it parts many real words. */
    private static Set<String> variants(String word) {
        Set<String> variants = new HashSet<>();
        for (int at = 0; at <= word.length(); at++) {
            String head = word.substring(0, at);
            String tail = word.substring(at);
            if (tail.length() > 1) {
                variants.add(head + tail.charAt(1) + tail.charAt(0) + tail.substring(2));
            }
            for (char letter = 'a'; at > 0 && letter <= 'z'; letter++) {
                variants.add(head + letter + tail);
                if (!tail.isEmpty()) {
                    variants.add(head + letter + tail.substring(1));
                    variants.add(head + tail.substring(1));
                }
            }
        }
        return variants;
    }

    private static void count(NavigableSet<BytesRef> stems, TermsEnum terms, Map<String, Integer> counts)
            throws IOException {
        BytesRef next = stems.first();
        while (next != null && terms.seekCeil(next) != TermsEnum.SeekStatus.END) {
            if (stems.contains(terms.term())) {
                counts.merge(terms.term().utf8ToString(), terms.docFreq(), Integer::sum);
            }
            next = stems.higher(terms.term());
        }
    }

    /** A variant may share its stem with a real word and be none itself, so a few passages are read for one that is. */
    private static Optional<String> asWritten(String stem, Set<String> variants, IndexSnapshot snapshot) throws IOException {
        String other = null;
        for (int doc : snapshot.somePassagesWith(stem, MAX_READ)) {
            String text = Passage.text(snapshot.pieces(doc));
            for (CodeAnalyzer.Word word : CodeAnalyzer.INSTANCE.words(text)) {
                if (word.term().equals(stem)) {
                    other = text.substring(word.start(), word.end()).toLowerCase(Locale.ROOT);
                    if (variants.contains(other)) {
                        return Optional.of(other);
                    }
                }
            }
        }
        return Optional.ofNullable(other);
    }

    private static String inCaseOf(String typed, String meant) {
        String upper = meant.toUpperCase(Locale.ROOT);
        return Character.isLowerCase(typed.charAt(0))
                ? meant
                : Character.isLowerCase(typed.charAt(1)) ? upper.charAt(0) + meant.substring(1) : upper;
    }
}
