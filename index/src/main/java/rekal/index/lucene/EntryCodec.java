package rekal.index.lucene;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Instant;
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
        ListCodec.write(out, session.branches(), out::writeString);

        ListCodec.write(out, session.files(), out::writeString);
        for (Passage.Start start : List.of(entry.turns(), entry.calls())) {
            out.writeVInt(start.item());
            out.writeVInt(start.piece());
        }
        ListCodec.write(out, entry.rewinds(), rewind -> {
            out.writeVInt(rewind.firstTurn());
            out.writeVInt(rewind.lastTurn());
        });
        ListCodec.write(out, entry.prompts(), prompt -> {
            out.writeVInt(prompt.turn());
            out.writeZLong(prompt.time());
            out.writeZLong(prompt.plan());
        });
        return out.toArrayCopy();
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
                ListCodec.read(in, in::readString),
                ListCodec.read(in, in::readString));
        return new Documents.Entry(
                session,
                new Passage.Start(in.readVInt(), in.readVInt()),
                new Passage.Start(in.readVInt(), in.readVInt()),
                ListCodec.read(in, () -> new Sessions.Rewind(in.readVInt(), in.readVInt())),
                ListCodec.read(in, () -> new Prompt(in.readVInt(), in.readZLong(), in.readZLong())));
    }

    private static @Nullable String optional(DataInput in) throws IOException {
        String text = in.readString();
        return text.isEmpty() ? null : text;
    }

    private static Instant time(DataInput in) throws IOException {
        return Instant.ofEpochMilli(in.readLong());
    }
}
