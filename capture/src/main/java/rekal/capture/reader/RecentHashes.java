package rekal.capture.reader;

import java.security.MessageDigest;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import rekal.capture.CacheScope;

/**
 * The state of SHA-256 at the end of the files that were read lately. With it, a checksum is enough to confirm that a growing
 * transcript still starts as it did, which takes a fifth of the time of hashing it again. Safe for many threads.
 */
public final class RecentHashes implements CacheScope.Cache {
    /** The digest after some bytes, with their CRC-32C. */
    record State(MessageDigest digest, long length, long checksum) {}

    private static final int MOST = 64;

    /** Readers know nothing of caches, so the one who calls a reader binds this. */
    private static final ScopedValue<RecentHashes> CURRENT = ScopedValue.newInstance();

    private final Map<String, State> byHash = new ConcurrentHashMap<>();

    /** Lets the files that are read during some work, on this thread, use the hashes of a scope. */
    public static <T> T during(CacheScope scope, Supplier<T> work) {
        return ScopedValue.where(CURRENT, scope.get(RecentHashes.class, RecentHashes::new))
                .call(work::get);
    }

    static RecentHashes current() {
        return CURRENT.isBound() ? CURRENT.get() : new RecentHashes();
    }

    @Nullable
    State get(String hash) {
        return byHash.get(hash);
    }

    void put(String hash, State state) {
        if (byHash.size() >= MOST) {
            byHash.clear();
        }
        byHash.put(hash, state);
    }
}
