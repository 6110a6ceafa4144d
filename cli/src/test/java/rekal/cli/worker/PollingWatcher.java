package rekal.cli.worker;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.nio.file.Watchable;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.testkit.Sandbox;

/**
 * Finds changes as the JDK's watch service for macOS does, which other systems' JDKs lack: by comparing the names and times in two listings.
 * It lists whenever it is polled, and never waits.
 */
final class PollingWatcher implements WatchService {
    private final List<Key> keys = new ArrayList<>();

    Watchable folder(Path path) {
        return new Watchable() {
            @Override
            public WatchKey register(WatchService watcher, WatchEvent.Kind<?>[] kinds, WatchEvent.Modifier... unused) {
                return register(watcher, kinds);
            }

            @Override
            public WatchKey register(WatchService watcher, WatchEvent.Kind<?>... kinds) {
                keys.add(new Key(path, List.of(kinds)));
                return keys.getLast();
            }
        };
    }

    @Override
    public @Nullable WatchKey poll() {
        keys.forEach(Key::compare);
        return keys.stream().filter(key -> !key.events.isEmpty()).findFirst().orElse(null);
    }

    @Override
    public @Nullable WatchKey poll(long timeout, TimeUnit unit) {
        return poll();
    }

    @Override
    public WatchKey take() {
        throw new UnsupportedOperationException("it never waits");
    }

    @Override
    public void close() {
        keys.clear();
    }

    private record Event(WatchEvent.Kind<Path> kind, Path context, int count) implements WatchEvent<Path> {}

    private final class Key implements WatchKey {
        private final Path folder;
        private final List<WatchEvent.Kind<?>> kinds;
        private final List<WatchEvent<?>> events = new ArrayList<>();
        private Map<Path, FileTime> listing;

        Key(Path folder, List<WatchEvent.Kind<?>> kinds) {
            this.folder = folder;
            this.kinds = kinds;
            listing = list();
        }

        private Map<Path, FileTime> list() {
            return Sandbox.unchecked(() -> {
                Map<Path, FileTime> times = new HashMap<>();
                try (Stream<Path> entries = Files.list(folder)) {
                    for (Path entry : entries.toList()) {
                        times.put(entry.getFileName(), Files.getLastModifiedTime(entry));
                    }
                }
                return times;
            });
        }

        void compare() {
            Map<Path, FileTime> before = listing;
            listing = list();
            listing.forEach((name, time) -> {
                FileTime was = before.remove(name);
                if (!time.equals(was)) {
                    signal(was == null ? ENTRY_CREATE : ENTRY_MODIFY, name);
                }
            });
            before.keySet().forEach(name -> signal(ENTRY_DELETE, name));
        }

        private void signal(WatchEvent.Kind<Path> kind, Path name) {
            if (kinds.contains(kind)) {
                events.add(new Event(kind, name, 1));
            }
        }

        @Override
        public List<WatchEvent<?>> pollEvents() {
            List<WatchEvent<?>> taken = List.copyOf(events);
            events.clear();
            return taken;
        }

        @Override
        public boolean isValid() {
            return keys.contains(this);
        }

        @Override
        public boolean reset() {
            return isValid();
        }

        @Override
        public void cancel() {
            keys.remove(this);
        }

        @Override
        public Watchable watchable() {
            return folder;
        }
    }
}
