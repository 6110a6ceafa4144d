package rekal.index.lucene;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.store.ByteArrayDataInput;
import org.apache.lucene.store.ByteBuffersDataOutput;
import org.apache.lucene.util.BytesRef;
import rekal.index.passage.ErrorFix;

/** The stored bytes of a session's {@link ErrorFix} list. */
final class ErrorFixCodec {
    private ErrorFixCodec() {}

    static byte[] write(List<ErrorFix> fixes) {
        ByteBuffersDataOutput out = new ByteBuffersDataOutput();
        out.writeInt(fixes.size());
        for (ErrorFix fix : fixes) {
            write(fix.diagnostics(), out);
            out.writeInt(fix.failedAt());
            out.writeInt(fix.passedAt());
            out.writeLong(fix.time());
            write(fix.edited(), out);
            out.writeString(fix.command());
        }
        return out.toArrayCopy();
    }

    private static void write(List<String> texts, ByteBuffersDataOutput out) {
        out.writeInt(texts.size());
        texts.forEach(out::writeString);
    }

    static List<ErrorFix> read(BytesRef bytes) throws IOException {
        ByteArrayDataInput in = new ByteArrayDataInput(bytes.bytes, bytes.offset, bytes.length);
        List<ErrorFix> fixes = new ArrayList<>();
        for (int count = in.readInt(); count > 0; count--) {
            fixes.add(new ErrorFix(texts(in), in.readInt(), in.readInt(), in.readLong(), texts(in), in.readString()));
        }
        return fixes;
    }

    private static List<String> texts(ByteArrayDataInput in) throws IOException {
        List<String> texts = new ArrayList<>();
        for (int count = in.readInt(); count > 0; count--) {
            texts.add(in.readString());
        }
        return texts;
    }
}
