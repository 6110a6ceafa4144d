package rekal.index.lucene;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.lucene.store.DataInput;
import org.apache.lucene.store.DataOutput;
import org.apache.lucene.util.IOConsumer;
import org.apache.lucene.util.IOSupplier;

/** Stores a list as its size, followed by its items. */
public final class ListCodec {
    private ListCodec() {}

    public static <T> void write(DataOutput out, Collection<T> items, IOConsumer<T> writeItem) throws IOException {
        out.writeVInt(items.size());
        for (T item : items) {
            writeItem.accept(item);
        }
    }

    public static <T> List<T> read(DataInput in, IOSupplier<T> readItem) throws IOException {
        List<T> items = new ArrayList<>();
        for (int count = in.readVInt(); count > 0; count--) {
            items.add(readItem.get());
        }
        return items;
    }

    /** Reads a list of entries, and keeps their order. */
    public static <K, V> Map<K, V> readMap(DataInput in, IOSupplier<Map.Entry<K, V>> readEntry) throws IOException {
        Map<K, V> map = new LinkedHashMap<>();
        read(in, readEntry).forEach(entry -> map.put(entry.getKey(), entry.getValue()));
        return map;
    }

    public static void writeInts(DataOutput out, int[] values) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(values.length * Integer.BYTES);
        bytes.asIntBuffer().put(values);
        out.writeVInt(values.length);
        out.writeBytes(bytes.array(), bytes.capacity());
    }

    /** Copies the bytes in one go, which in a new JVM is many times quicker than a loop. */
    public static int[] readInts(DataInput in) throws IOException {
        int[] values = new int[in.readVInt()];
        byte[] bytes = new byte[values.length * Integer.BYTES];
        in.readBytes(bytes, 0, bytes.length);
        ByteBuffer.wrap(bytes).asIntBuffer().get(values);
        return values;
    }
}
