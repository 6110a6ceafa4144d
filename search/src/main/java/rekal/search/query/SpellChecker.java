package rekal.search.query;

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
import java.util.stream.Stream;
import org.apache.lucene.index.Term;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.util.BytesRef;
import rekal.capture.git.CommitMessage;
import rekal.index.lucene.CodeAnalyzer;
import rekal.index.lucene.Documents;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.StopWords;
import rekal.index.message.MessageSnapshot;
import rekal.index.passage.Passage;
import rekal.index.passage.PieceRole;

/**
 * A query with its misspellings corrected. A word is misspelt if it is neither in the index nor English. It is replaced
 * by the most frequent word at edit distance one, or else by an {@linkplain OtherForms inflection}.
 *
 * <p>The index holds stems, and one typo can change a stem by many letters, so Lucene's fuzzy matching would miss it.
 * Here the word is varied first and stemmed afterwards.
 */
public record SpellChecker(String text, List<SpellingCorrection> corrections) {
    private static final int SHORTEST = 4;
    private static final int LONGEST = 30;
    private static final int MAX_TRIES = 8;
    private static final int MAX_READ = 24;

    /** From this length on, a shared stem is enough. A shorter word shares one with some variant by chance. */
    private static final int LONG_WORD = 8;

    /** A word that any session or commit has is left alone. The first snapshot that has a likely word for it decides. */
    public static SpellChecker of(String query, List<IndexSnapshot> snapshots, List<MessageSnapshot> commits)
            throws IOException {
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
                    || commits.stream().anyMatch(messages -> messages.frequency(word.term()) > 0)
                    || EnglishWords.has(typed.toLowerCase(Locale.ROOT))) {
                continue;
            }
            String lower = typed.toLowerCase(Locale.ROOT);
            Optional<String> meant = tries++ < MAX_TRIES
                    ? meant(lower, word.term(), snapshots).or(() -> inMessages(lower, commits))
                    : Optional.empty();
            if (meant.isPresent()) {
                SpellingCorrection correction = new SpellingCorrection(
                        typed, inCaseOf(typed, meant.get()), !ParsedQuery.isQuoted(query, word.start()));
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
        List<String> fields = Stream.concat(
                        Stream.of(PieceRole.values()).map(Documents::field), Stream.of(Documents.TITLE))
                .toList();
        for (IndexSnapshot snapshot : snapshots) {
            for (String field : fields) {
                if (snapshot.reader().docFreq(new Term(field, term)) > 0) {
                    return true;
                }
            }
        }
        return false;
    }

    private static Optional<String> meant(String word, String term, List<IndexSnapshot> snapshots) throws IOException {
        for (IndexSnapshot snapshot : snapshots) {
            Optional<String> found = word.chars().allMatch(c -> c < 128) ? nearest(word, snapshot) : Optional.empty();
            if (found.isPresent()) {
                return found;
            }
            for (String form : Inflections.of(term, snapshot)) {
                Optional<String> written = asWritten(form, Set.of(), snapshot);
                if (written.isPresent()) {
                    return written;
                }
            }
        }
        return Optional.empty();
    }

    private static Optional<String> nearest(String word, IndexSnapshot snapshot) throws IOException {
        Set<String> variants = variants(word);
        NavigableSet<BytesRef> stems = new TreeSet<>();
        CodeAnalyzer.INSTANCE
                .words(String.join(" ", variants))
                .forEach(variant -> stems.add(new BytesRef(variant.term())));
        Map<String, Integer> counts = new TreeMap<>();
        for (IndexSnapshot.Leaf leaf : snapshot.leaves()) {
            for (PieceRole role : PieceRole.values()) {
                count(
                        stems,
                        Terms.getTerms(leaf.reader(), Documents.field(role)).iterator(),
                        counts);
            }
        }
        for (String stem : counts.keySet().stream()
                .sorted(Comparator.comparing(counts::get).reversed())
                .toList()) {
            Optional<String> written = asWritten(stem, variants, snapshot)
                    .filter(found -> variants.contains(found) || word.length() >= LONG_WORD);
            if (written.isPresent()) {
                return written;
            }
        }
        return Optional.empty();
    }

    /** A variant of a word that a commit's message has, letter for letter. */
    private static Optional<String> inMessages(String word, List<MessageSnapshot> commits) {
        Set<String> variants = variants(word);
        List<CodeAnalyzer.Word> stems = CodeAnalyzer.INSTANCE.words(String.join(" ", variants));
        return commits.stream()
                .flatMap(messages -> messages.withAnyOf(stems, MAX_READ).stream())
                .map(CommitMessage::text)
                .flatMap(text -> CodeAnalyzer.INSTANCE.words(text).stream()
                        .map(each -> text.substring(each.start(), each.end()).toLowerCase(Locale.ROOT)))
                .filter(variants::contains)
                .findFirst();
    }

    /**
     * All words at edit distance one. The first letter is only swapped: people rarely mistype it, and changing it often
     * gives another real word.
     */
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

    /**
     * A word with this stem as some passage spells it, preferably one of the variants. A variant may have a real word's
     * stem and still be no word.
     */
    private static Optional<String> asWritten(String stem, Set<String> variants, IndexSnapshot snapshot)
            throws IOException {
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
        if (Character.isLowerCase(typed.charAt(0))) {
            return meant;
        }
        String upper = meant.toUpperCase(Locale.ROOT);
        return Character.isLowerCase(typed.charAt(1)) ? upper.charAt(0) + meant.substring(1) : upper;
    }
}
