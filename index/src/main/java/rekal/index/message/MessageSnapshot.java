package rekal.index.message;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.lucene.document.NumericDocValuesField;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.MultiReader;
import org.apache.lucene.index.StoredFields;
import org.apache.lucene.index.Term;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.PhraseQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.TermInSetQuery;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.IOSupplier;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.git.CommitMessage;
import rekal.index.lucene.CodeAnalyzer;

/**
 * The commit messages of one state of the branches: an index, and in memory what has changed since it was written. Safe
 * for many threads. It is closed once by whoever opened it, and once for each {@link #retain}.
 */
public final class MessageSnapshot implements AutoCloseable {
    /** So many commits are read for each message that is wanted, since one message may have many twins. */
    private static final int TWINS = 10;

    /** A commit that the index lacks. Its sequence of terms has only the parts of each identifier, as a phrase does. */
    private record Recent(CommitMessage message, Set<String> terms, List<String> sequence) {
        static Recent of(CommitMessage message) {
            List<CodeAnalyzer.Word> words = CodeAnalyzer.INSTANCE.words(MessageDocuments.searchedText(message));
            return new Recent(
                    message,
                    words.stream().map(CodeAnalyzer.Word::term).collect(Collectors.toSet()),
                    words.stream()
                            .filter(word -> !word.joined())
                            .map(CodeAnalyzer.Word::term)
                            .toList());
        }

        double weightIn(MessageQuery query) {
            return query.weights().entrySet().stream()
                    .mapToDouble(term -> terms.contains(term.getKey()) ? term.getValue() : 0)
                    .sum();
        }

        boolean matches(MessageQuery query) {
            return !Collections.disjoint(terms, query.weights().keySet())
                    && query.admits(message)
                    && query.phrases().stream().allMatch(phrase -> Collections.indexOfSubList(sequence, phrase) >= 0);
        }
    }

    private final IndexReader reader;
    private final HistoryChange change;
    private volatile @Nullable List<Recent> recent;
    private volatile boolean failed;

    MessageSnapshot(IndexReader reader, HistoryChange change) {
        this.reader = reader;
        this.change = change;
    }

    public static MessageSnapshot empty() {
        IndexedHistory none = IndexedHistory.none("");
        try {
            return new MessageSnapshot(new MultiReader(), new HistoryChange(none, none, List.of(), Set.of()));
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }

    HistoryChange change() {
        return change;
    }

    /** Whether it has every commit. If not, it lacks the oldest. */
    public boolean isComplete() {
        return change.after().backlog().isEmpty();
    }

    /** By how many commits the index on disk differs from this. */
    public int unsaved() {
        return change.added().size() + change.removed().size();
    }

    /** Whether a reading has failed, after which it should be opened anew. */
    public boolean hasFailed() {
        return failed;
    }

    public int size() {
        return reader.numDocs() + change.added().size();
    }

    /** About how many messages have a term: those that were removed lately still count. */
    public int frequency(String term) {
        int count = read(() -> reader.docFreq(new Term(MessageDocuments.WORDS, term)));
        for (Recent commit : recent()) {
            count += commit.terms().contains(term) ? 1 : 0;
        }
        return count;
    }

    public Optional<CommitMessage> find(String sha) {
        return change.added().stream()
                .filter(message -> message.sha().equals(sha))
                .findFirst()
                .or(() -> read(() -> MessageDocuments.find(reader, sha)));
    }

    /** Some messages that have any of some words. */
    public List<CommitMessage> withAnyOf(List<CodeAnalyzer.Word> words, int most) {
        Map<String, Float> known = words.stream()
                .map(CodeAnalyzer.Word::term)
                .distinct()
                .filter(term -> frequency(term) > 0)
                .collect(Collectors.toMap(term -> term, _ -> 1f));
        return candidates(new MessageQuery(known, List.of(), Long.MIN_VALUE, Long.MAX_VALUE, null), most);
    }

    /** The best matches, in no order: so many different messages of the index, with their twins, and as many that it lacks. */
    public List<CommitMessage> candidates(MessageQuery query, int most) {
        List<CommitMessage> found = new ArrayList<>(read(() -> indexed(query, most)));
        recent().stream()
                .filter(commit -> commit.matches(query))
                .sorted(Comparator.comparingDouble(commit -> -commit.weightIn(query)))
                .limit((long) most * TWINS)
                .forEach(commit -> found.add(commit.message()));
        return found;
    }

    private List<CommitMessage> indexed(MessageQuery query, int most) throws IOException {
        IndexSearcher searcher = new IndexSearcher(reader);
        searcher.setQueryCache(null);
        StoredFields stored = reader.storedFields();
        List<CommitMessage> found = new ArrayList<>();
        Set<String> different = new HashSet<>();
        for (ScoreDoc hit :
                searcher.search(luceneQueryOf(query), Math.clamp((long) most * TWINS, 1, size() + 1)).scoreDocs) {
            CommitMessage message = MessageDocuments.messageOf(stored.document(hit.doc));
            if (!change.removed().contains(message.sha())) {
                if (different.add(message.text()) && different.size() > most) {
                    break;
                }
                found.add(message);
            }
        }
        return found;
    }

    private Query luceneQueryOf(MessageQuery query) throws IOException {
        BooleanQuery.Builder all = new BooleanQuery.Builder().setMinimumNumberShouldMatch(1);
        for (String term : query.weights().keySet()) {
            all.add(new TermQuery(new Term(MessageDocuments.WORDS, term)), Occur.SHOULD);
        }
        for (List<String> phrase : query.phrases()) {
            all.add(new PhraseQuery(MessageDocuments.WORDS, phrase.toArray(String[]::new)), Occur.FILTER);
        }
        if (query.since() > Long.MIN_VALUE || query.until() < Long.MAX_VALUE) {
            all.add(
                    NumericDocValuesField.newSlowRangeQuery(MessageDocuments.AUTHORED, query.since(), query.until()),
                    Occur.FILTER);
        }
        Predicate<String> author = query.author();
        if (author != null) {
            all.add(new TermInSetQuery(MessageDocuments.AUTHOR, authors(author)), Occur.FILTER);
        }
        return all.build();
    }

    private List<BytesRef> authors(Predicate<String> wanted) throws IOException {
        List<BytesRef> found = new ArrayList<>();
        for (LeafReaderContext leaf : reader.leaves()) {
            TermsEnum authors =
                    Terms.getTerms(leaf.reader(), MessageDocuments.AUTHOR).iterator();
            for (BytesRef author = authors.next(); author != null; author = authors.next()) {
                if (wanted.test(author.utf8ToString())) {
                    found.add(BytesRef.deepCopyOf(author));
                }
            }
        }
        return found;
    }

    /** They are analysed only when they are searched, and not when they are about to be written. */
    private List<Recent> recent() {
        List<Recent> known = recent;
        if (known == null) {
            known = change.added().stream().map(Recent::of).toList();
            recent = known;
        }
        return known;
    }

    private <T> T read(IOSupplier<T> reading) {
        try {
            return reading.get();
        } catch (IOException | RuntimeException cause) {
            failed = true;
            throw new RekalException(
                    "cannot read the index of commit messages: " + RekalException.reason(cause)
                            + ". 'rekal index' rebuilds it.",
                    cause);
        }
    }

    public MessageSnapshot retain() {
        reader.incRef();
        return this;
    }

    @Override
    public void close() {
        IOUtils.closeWhileHandlingException(reader::decRef);
    }
}
