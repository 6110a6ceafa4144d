package rekal.index.message;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.NumericDocValuesField;
import org.apache.lucene.document.StoredField;
import org.apache.lucene.document.StringField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.TermQuery;
import rekal.capture.git.CommitMessage;
import rekal.capture.session.Titles;

/** A commit as a Lucene document. Its parents are not kept, nor whether a bot made it. */
final class MessageDocuments {
    /** Changes when an index must be made anew. */
    static final int FORMAT = 3;

    static final String SHA = "sha";
    static final String WORDS = "words";
    static final String AUTHOR = "author";
    static final String AUTHORED = "authored";
    private static final String COMMITTED = "committed";
    private static final String SUBJECT = "subject";
    private static final String BODY = "body";

    /** Lucene refuses a very long term. */
    private static final int LONGEST_ADDRESS = 254;

    private MessageDocuments() {}

    /** Empty for a merge without a body, whose subject git wrote. */
    static String searchedText(CommitMessage message) {
        return message.isMerge() && message.body().isEmpty() ? "" : message.text();
    }

    static Document of(CommitMessage message) {
        Document document = new Document();
        document.add(new StringField(SHA, message.sha(), Field.Store.YES));
        document.add(new TextField(WORDS, searchedText(message), Field.Store.NO));
        document.add(new StringField(AUTHOR, Titles.cut(message.author(), LONGEST_ADDRESS), Field.Store.YES));
        document.add(new NumericDocValuesField(AUTHORED, message.authored().toEpochMilli()));
        document.add(new StoredField(AUTHORED, message.authored().toEpochMilli()));
        document.add(new StoredField(COMMITTED, message.committed().toEpochMilli()));
        document.add(new StoredField(SUBJECT, message.subject()));
        document.add(new StoredField(BODY, message.body()));
        return document;
    }

    static CommitMessage messageOf(Document document) {
        return new CommitMessage(
                document.get(SHA),
                List.of(),
                Instant.ofEpochMilli(document.getField(AUTHORED).numericValue().longValue()),
                Instant.ofEpochMilli(document.getField(COMMITTED).numericValue().longValue()),
                document.get(AUTHOR),
                false,
                document.get(SUBJECT),
                document.get(BODY));
    }

    static Optional<CommitMessage> find(IndexReader index, String sha) throws IOException {
        ScoreDoc[] hits = new IndexSearcher(index).search(new TermQuery(new Term(SHA, sha)), 1).scoreDocs;
        return hits.length == 0
                ? Optional.empty()
                : Optional.of(messageOf(index.storedFields().document(hits[0].doc)));
    }
}
