package rekal.capture;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Holds one cache of each class for as long as its owner keeps a repository open. The repository and its store carry the scope to
 * the packages that fill it, so none needs a static cache. Everything still works in a closed scope, and nothing is kept. Safe for
 * many threads.
 */
public final class CacheScope implements AutoCloseable {
    /** A cache, which must be safe for many threads and may still be used after it is closed. */
    public interface Cache {
        /** Frees what the garbage collector would not. */
        default void close() {}

        /** Whether it is small, has nothing open and checks itself at each use, so that it may be kept for hours. */
        default boolean isLight() {
            return false;
        }
    }

    private final Map<Class<?>, Cache> caches = new HashMap<>();
    private boolean closed;

    /** A scope that keeps nothing, and so need not be closed. */
    public static CacheScope none() {
        CacheScope scope = new CacheScope();
        scope.close();
        return scope;
    }

    /** The cache of a class, which is made when it is first asked for. */
    public synchronized <T extends Cache> T get(Class<T> type, Supplier<T> factory) {
        if (closed) {
            T unused = factory.get();
            unused.close();
            return unused;
        }
        return type.cast(caches.computeIfAbsent(type, _ -> factory.get()));
    }

    /** A new scope that shares this one's light caches, and outlives it. */
    public synchronized CacheScope light() {
        CacheScope light = new CacheScope();
        light.caches.putAll(caches);
        light.caches.values().removeIf(cache -> !cache.isLight());
        return light;
    }

    @Override
    public synchronized void close() {
        closed = true;
        caches.values().forEach(Cache::close);
        caches.clear();
    }
}
