package rekal.index.lucene;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.store.ByteArrayDataInput;
import org.apache.lucene.store.ByteBuffersDataOutput;
import org.apache.lucene.util.BytesRef;
import rekal.index.passage.ErrorFix;

/** The stored bytes of the failures that a session mended. */
final class ErrorFixCodec {
    private ErrorFixCodec() {}

    static byte[] write(List<ErrorFix> mends) {
        ByteBuffersDataOutput out = new ByteBuffersDataOutput();
        out.writeInt(mends.size());
        for (ErrorFix mend : mends) {
            write(mend.diagnostics(), out);
            out.writeInt(mend.failedAt());
            out.writeInt(mend.passedAt());
            out.writeLong(mend.time());
            write(mend.edited(), out);
            out.writeString(mend.command());
        }
        return out.toArrayCopy();
    }

    private static void write(List<String> texts, ByteBuffersDataOutput out) {
        out.writeInt(texts.size());
        texts.forEach(out::writeString);
    }

    static List<ErrorFix> read(BytesRef bytes) throws IOException {
        ByteArrayDataInput in = new ByteArrayDataInput(bytes.bytes, bytes.offset, bytes.length);
        List<ErrorFix> mends = new ArrayList<>();
        for (int count = in.readInt(); count > 0; count--) {
            mends.add(new ErrorFix(texts(in), in.readInt(), in.readInt(), in.readLong(), texts(in), in.readString()));
        }
        return mends;
    }

    private static List<String> texts(ByteArrayDataInput in) throws IOException {
        List<String> texts = new ArrayList<>();
        for (int count = in.readInt(); count > 0; count--) {
            texts.add(in.readString());
        }
        return texts;
    }
}
