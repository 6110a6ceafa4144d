package rekal.search.report;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.apache.lucene.store.DataInput;
import org.apache.lucene.store.DataOutput;

/** Lists of numbers with an entry for each commit of a history. They are copied to and from a file whole, not number by number. */
record Columns(List<LongArrayList> longs, List<IntArrayList> ints) {
    /** So many entries can be added before a list has to grow. */
    private static final int ROOM = 1000;

    private static final int AT_A_TIME = 4096;

    void write(DataOutput out) throws IOException {
        byte[] bytes = new byte[AT_A_TIME * Long.BYTES];
        for (LongArrayList column : longs) {
            out.writeVInt(column.size());
            for (int at = 0; at < column.size(); at += AT_A_TIME) {
                int count = Math.min(AT_A_TIME, column.size() - at);
                view(bytes).asLongBuffer().put(column.buffer, at, count);
                out.writeBytes(bytes, count * Long.BYTES);
            }
        }
        for (IntArrayList column : ints) {
            out.writeVInt(column.size());
            for (int at = 0; at < column.size(); at += AT_A_TIME) {
                int count = Math.min(AT_A_TIME, column.size() - at);
                view(bytes).asIntBuffer().put(column.buffer, at, count);
                out.writeBytes(bytes, count * Integer.BYTES);
            }
        }
    }

    /** Replaces what the lists have. */
    void read(DataInput in) throws IOException {
        byte[] bytes = new byte[AT_A_TIME * Long.BYTES];
        for (LongArrayList column : longs) {
            column.elementsCount = in.readVInt();
            column.buffer = new long[column.size() + ROOM];
            for (int at = 0; at < column.size(); at += AT_A_TIME) {
                int count = Math.min(AT_A_TIME, column.size() - at);
                in.readBytes(bytes, 0, count * Long.BYTES);
                view(bytes).asLongBuffer().get(column.buffer, at, count);
            }
        }
        for (IntArrayList column : ints) {
            column.elementsCount = in.readVInt();
            column.buffer = new int[column.size() + ROOM];
            for (int at = 0; at < column.size(); at += AT_A_TIME) {
                int count = Math.min(AT_A_TIME, column.size() - at);
                in.readBytes(bytes, 0, count * Integer.BYTES);
                view(bytes).asIntBuffer().get(column.buffer, at, count);
            }
        }
    }

    private static ByteBuffer view(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
