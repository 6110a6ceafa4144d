package rekal.index.lucene;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.apache.lucene.store.ByteArrayDataInput;
import org.apache.lucene.store.ByteBuffersDataOutput;
import org.apache.lucene.store.DataInput;
import org.apache.lucene.store.DataOutput;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.StoredNote;
import rekal.capture.session.Role;

/** Stores a session's notes as bytes. */
final class NoteCodec {
    private static final long NO_TIME = Long.MIN_VALUE;

    private NoteCodec() {}

    static byte[] write(List<StoredNote> notes) throws IOException {
        ByteBuffersDataOutput out = new ByteBuffersDataOutput();
        ListCodec.write(out, notes, note -> {
            write(note.key(), out);
            write(note.call(), out);
            out.writeString(note.sessionId());
            out.writeVInt(note.kind().ordinal());
            out.writeString(note.text());
            out.writeVInt(note.weight());
            out.writeString(requireNonNullElse(note.commit(), ""));
            out.writeString(note.writer());
            out.writeVInt(note.reworded() ? 1 : 0);
            ListCodec.write(out, note.cites(), cited -> {
                write(cited.turnKey(), out);
                out.writeString(cited.sessionId());
                out.writeVInt(cited.turn());
                out.writeVInt(cited.role().ordinal());
                out.writeLong(cited.time() == null ? NO_TIME : cited.time().toEpochMilli());
                out.writeString(cited.text());
            });
            ListCodec.write(out, note.lines(), lines -> {
                out.writeString(lines.path());
                out.writeVInt(lines.first());
                out.writeVInt(lines.last());
                out.writeVInt(lines.hashes().length);
                Arrays.stream(lines.hashes()).forEach(out::writeLong);
            });
            ListCodec.write(out, note.replaces(), out::writeLong);
        });
        return out.toArrayCopy();
    }

    private static void write(UUID key, DataOutput out) throws IOException {
        out.writeLong(key.getMostSignificantBits());
        out.writeLong(key.getLeastSignificantBits());
    }

    static List<StoredNote> read(BytesRef bytes) throws IOException {
        DataInput in = new ByteArrayDataInput(bytes.bytes, bytes.offset, bytes.length);
        return ListCodec.read(
                in,
                () -> new StoredNote(
                        readKey(in),
                        readKey(in),
                        in.readString(),
                        StoredNote.Kind.values()[in.readVInt()],
                        in.readString(),
                        in.readVInt(),
                        nullIfEmpty(in.readString()),
                        in.readString(),
                        in.readVInt() == 1,
                        ListCodec.read(in, () -> readCitation(in)),
                        ListCodec.read(in, () -> readAnchor(in)),
                        ListCodec.read(in, in::readLong)));
    }

    private static StoredNote.Citation readCitation(DataInput in) throws IOException {
        return new StoredNote.Citation(
                readKey(in),
                in.readString(),
                in.readVInt(),
                Role.values()[in.readVInt()],
                timeOf(in.readLong()),
                in.readString());
    }

    private static StoredNote.Anchor readAnchor(DataInput in) throws IOException {
        StoredNote.Anchor anchor =
                new StoredNote.Anchor(in.readString(), in.readVInt(), in.readVInt(), new long[in.readVInt()]);
        in.readLongs(anchor.hashes(), 0, anchor.hashes().length);
        return anchor;
    }

    private static UUID readKey(DataInput in) throws IOException {
        return new UUID(in.readLong(), in.readLong());
    }

    private static @Nullable String nullIfEmpty(String text) {
        return text.isEmpty() ? null : text;
    }

    private static @Nullable Instant timeOf(long millis) {
        return millis == NO_TIME ? null : Instant.ofEpochMilli(millis);
    }
}
