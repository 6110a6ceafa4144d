package rekal.index.lucene;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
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
}
