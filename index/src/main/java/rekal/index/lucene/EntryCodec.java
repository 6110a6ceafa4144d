package rekal.index.lucene;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.store.ByteBuffersDataOutput;
import org.apache.lucene.store.DataInput;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.Sessions;
import rekal.capture.ledger.StoredSession;
import rekal.index.passage.Passage;

/** The stored bytes of a session's document. */
final class EntryCodec {
    private EntryCodec() {}

    static byte[] write(Documents.Entry entry) throws IOException {
        StoredSession session = entry.session();
        ByteBuffersDataOutput out = new ByteBuffersDataOutput();
        out.writeString(session.id());
        out.writeVInt(session.number());
        for (String text : Arrays.asList(
                session.source(),
                session.nativeId(),
                session.parentId(),
                session.actor(),
                session.author(),
                session.branch(),
                session.title())) {
            out.writeString(requireNonNullElse(text, ""));
        }
        List.of(session.startedAt(), session.endedAt(), session.capturedAt())
                .forEach(time -> out.writeLong(time.toEpochMilli()));
        out.writeVInt(session.turnCount());
        out.writeVInt(session.toolCallCount());
        write(session.branches(), out);

        write(session.files(), out);
        for (Passage.Start start : List.of(entry.turns(), entry.calls())) {
            out.writeVInt(start.item());
            out.writeVInt(start.piece());
        }
        out.writeVInt(entry.rewinds().size());
        for (Sessions.Rewind rewind : entry.rewinds()) {
            out.writeVInt(rewind.firstTurn());
            out.writeVInt(rewind.lastTurn());
        }
        return out.toArrayCopy();
    }

    private static void write(List<String> texts, ByteBuffersDataOutput out) throws IOException {
        out.writeVInt(texts.size());
        texts.forEach(out::writeString);
    }

    static Documents.Entry read(DataInput in) throws IOException {
        StoredSession session = new StoredSession(
                in.readString(),
                in.readVInt(),
                in.readString(),
                in.readString(),
                optional(in),
                in.readString(),
                optional(in),
                optional(in),
                in.readString(),
                time(in),
                time(in),
                time(in),
                in.readVInt(),
                in.readVInt(),
                texts(in),
                texts(in));
        return new Documents.Entry(
                session,
                new Passage.Start(in.readVInt(), in.readVInt()),
                new Passage.Start(in.readVInt(), in.readVInt()),
                rewinds(in));
    }

    private static List<Sessions.Rewind> rewinds(DataInput in) throws IOException {
        List<Sessions.Rewind> rewinds = new ArrayList<>();
        for (int count = in.readVInt(); count > 0; count--) {
            rewinds.add(new Sessions.Rewind(in.readVInt(), in.readVInt()));
        }
        return rewinds;
    }

    private static @Nullable String optional(DataInput in) throws IOException {
        String text = in.readString();
        return text.isEmpty() ? null : text;
    }

    private static Instant time(DataInput in) throws IOException {
        return Instant.ofEpochMilli(in.readLong());
    }

    private static List<String> texts(DataInput in) throws IOException {
        List<String> texts = new ArrayList<>();
        for (int count = in.readVInt(); count > 0; count--) {
            texts.add(in.readString());
        }
        return texts;
    }
}
