package rekal.index.lucene;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.store.ByteArrayDataInput;
import org.apache.lucene.store.ByteBuffersDataOutput;
import org.apache.lucene.util.BytesRef;
import rekal.capture.ledger.CodeChanges;

/** The stored bytes of what a session did to the code. */
final class WorkCodec {
    private WorkCodec() {}

    static byte[] write(CodeChanges work) {
        ByteBuffersDataOutput out = new ByteBuffersDataOutput();
        out.writeInt(work.edits().size());
        for (CodeChanges.Edit edit : work.edits()) {
            out.writeInt(edit.turn());
            out.writeLong(edit.time());
            out.writeString(edit.path());
            out.writeInt(edit.lines().length);
            Arrays.stream(edit.lines()).forEach(out::writeLong);
        }
        out.writeInt(work.commands().size());
        for (CodeChanges.CommitCommand command : work.commands()) {
            out.writeInt(command.turn());
            out.writeLong(command.time());
            out.writeString(command.hash());
            out.writeString(command.subject());
        }
        return out.toArrayCopy();
    }

    static CodeChanges read(BytesRef bytes) throws IOException {
        ByteArrayDataInput in = new ByteArrayDataInput(bytes.bytes, bytes.offset, bytes.length);
        List<CodeChanges.Edit> edits = new ArrayList<>();
        for (int count = in.readInt(); count > 0; count--) {
            CodeChanges.Edit edit =
                    new CodeChanges.Edit(in.readInt(), in.readLong(), in.readString(), new long[in.readInt()]);
            in.readLongs(edit.lines(), 0, edit.lines().length);
            edits.add(edit);
        }
        List<CodeChanges.CommitCommand> commands = new ArrayList<>();
        for (int count = in.readInt(); count > 0; count--) {
            commands.add(new CodeChanges.CommitCommand(in.readInt(), in.readLong(), in.readString(), in.readString()));
        }
        return new CodeChanges(edits, commands);
    }
}
