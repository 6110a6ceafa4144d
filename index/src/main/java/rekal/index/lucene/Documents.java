package rekal.index.lucene;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.apache.lucene.document.BinaryDocValuesField;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.FieldType;
import org.apache.lucene.document.StoredField;
import org.apache.lucene.document.StringField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.Term;
import org.apache.lucene.store.ByteArrayDataInput;
import org.apache.lucene.store.ByteBuffersDataOutput;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.Version;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.ledger.Sessions;
import rekal.capture.ledger.StoredSession;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Hashes;
import rekal.index.passage.Passage;
import rekal.index.passage.Piece;
import rekal.index.passage.PieceRole;

/**
 * How passages and sessions are laid out as Lucene documents. Raise {@link #FORMAT} with any change to the layout or to
 * analysis.
 */
public final class Documents {
    /** The words of a session's title. */
    public static final String TITLE = "words.title";

    static final String FORMAT = "11/" + Version.LATEST;
    /** The numbers that ranking needs of every document: see {@link Segment}. */
    static final String NUMBERS = "numbers";

    /** What a session did to the code. */
    static final String WORK = "work";

    private static final String ID = "id";
    private static final String SESSION = "session";
    private static final String PLAN = "plan";
    private static final String BODY = "body";
    private static final long NO_TIME = Long.MIN_VALUE;
    private static final FieldType WORDS = new FieldType(TextField.TYPE_NOT_STORED);

    static {
        // No norms for each field: Segment has the length of the whole passage.
        WORDS.setOmitNorms(true);
        WORDS.freeze();
    }

    /** A session, the start of its last passage of turns and of calls, the turns that were rewound, and its prompts. */
    record Entry(
            StoredSession session,
            Passage.Start turns,
            Passage.Start calls,
            List<Sessions.Rewind> rewinds,
            List<Prompt> prompts) {}

    private Documents() {}

    /** Each role has its own field, so that a filter by role applies to the words themselves. */
    public static String field(PieceRole role) {
        return "words." + role.label();
    }

    /** The field of a role's {@link Passage#seams}, which only quoted phrases search. */
    public static String seamField(PieceRole role) {
        return "seam." + role.label();
    }

    static Term sessionId(String id) {
        return new Term(ID, id);
    }

    static Term passageId(String sessionId, Passage passage) {
        return passageId(
                sessionId, passage.pieces().getFirst().role() == PieceRole.TOOL ? "calls" : "turns", passage.start());
    }

    static Term passageId(String sessionId, String kind, Passage.Start start) {
        return new Term(ID, sessionId + "/" + kind + "/" + start.item() + "/" + start.piece());
    }

    /** The sessions that have the plan with some {@link Prompt#plan hash}. */
    static Term sessionsWithPlan(long plan) {
        return new Term(PLAN, Long.toHexString(plan));
    }

    static Term passagesOf(String sessionId) {
        return new Term(SESSION, sessionId);
    }

    /** All passages of a session's diagnostics have this one id, since they are replaced together. */
    static Term diagnosticsOf(String sessionId) {
        return new Term(ID, sessionId + "/diagnostics");
    }

    /** As with {@link #diagnosticsOf}. */
    static Term notesOf(String sessionId) {
        return new Term(ID, sessionId + "/notes");
    }

    static Document of(StoredSession session, Passage passage) throws IOException {
        return of(session, passage, passageId(session.id(), passage));
    }

    static Document of(StoredSession session, Passage passage, Term id) throws IOException {
        Document document = new Document();
        document.add(new StringField(ID, id.text(), Field.Store.NO));
        document.add(new StringField(SESSION, session.id(), Field.Store.NO));
        ByteBuffersDataOutput body = new ByteBuffersDataOutput();
        body.writeVInt(passage.pieces().size());
        int roles = 0;
        LongSummaryStatistics times = new LongSummaryStatistics();
        for (Piece piece : passage.pieces()) {
            document.add(new Field(field(piece.role()), piece.text(), WORDS));
            roles |= piece.role().bit();
            times.accept(requireNonNullElse(piece.time(), session.startedAt()).toEpochMilli());
            body.writeVInt(piece.turn());
            body.writeVInt(piece.role().ordinal());
            body.writeLong(piece.time() == null ? NO_TIME : piece.time().toEpochMilli());
            body.writeString(piece.text());
            body.writeVInt(piece.part());
            body.writeString(piece.gap());
        }
        passage.seams().forEach(seam -> document.add(new Field(seamField(seam.role()), seam.text(), WORDS)));
        String text = Passage.text(passage.pieces());
        document.add(new StoredField(BODY, body.toArrayCopy()));
        document.add(Segment.numbers(
                session.number(), roles, text.length(), keyOf(passage, text), times.getMin(), times.getMax()));
        return document;
    }

    static long keyOf(Passage passage, String text) {
        return passage.embeddable() ? Hashes.text(text) : Segment.NO_KEY;
    }

    static List<Piece> pieces(Document document) throws IOException {
        ByteArrayDataInput body = body(document);
        return ListCodec.read(body, () -> {
            int turn = body.readVInt();
            PieceRole role = PieceRole.values()[body.readVInt()];
            long millis = body.readLong();
            Instant time = millis == NO_TIME ? null : Instant.ofEpochMilli(millis);
            return new Piece(turn, role, time, body.readString(), body.readVInt(), body.readString());
        });
    }

    static Document of(Entry entry, CodeChanges work) throws IOException {
        StoredSession session = entry.session();
        Document document = new Document();
        document.add(new StringField(ID, session.id(), Field.Store.NO));
        document.add(new Field(TITLE, Redactor.isPlaceholder(session.title()) ? "" : session.title(), WORDS));
        for (Facet facet : Facet.values()) {
            facet.valuesOf(session)
                    .forEach(value -> document.add(new StringField(facet.field(), value, Field.Store.NO)));
        }
        entry.prompts().stream()
                .filter(Prompt::isPlan)
                .forEach(prompt -> document.add(
                        new StringField(PLAN, sessionsWithPlan(prompt.plan()).text(), Field.Store.NO)));
        document.add(Segment.numbers(
                session.number(),
                0,
                0,
                Hashes.text(session.id()),
                session.parentId() == null ? Segment.NO_KEY : Hashes.text(session.parentId()),
                session.endedAt().toEpochMilli()));
        document.add(new StoredField(BODY, EntryCodec.write(entry)));
        document.add(new BinaryDocValuesField(WORK, new BytesRef(WorkCodec.write(work))));
        return document;
    }

    static Entry entry(Document document) throws IOException {
        return EntryCodec.read(body(document));
    }

    private static ByteArrayDataInput body(Document document) {
        BytesRef bytes = document.getBinaryValue(BODY);
        return new ByteArrayDataInput(bytes.bytes, bytes.offset, bytes.length);
    }
}
