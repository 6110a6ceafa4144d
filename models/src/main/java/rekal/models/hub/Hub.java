package rekal.models.hub;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.models.LocalModel;
import rekal.models.ModelException;
import rekal.models.ModelSpec;
import rekal.models.embed.Embedder;

/**
 * The Hugging Face cache, in the layout that the hub's own tools use, and downloads into it.
 *
 * <p>A model appears in the cache only when its files have their checksums and it has passed its check. Downloads of one
 * model by several processes take turns.
 */
public final class Hub {
    /** A file lock keeps out only other processes. The threads of this one take turns here. */
    private static final Object DOWNLOADING = new Object();

    private final HubSettings settings;
    private final Consumer<String> notices;
    private final Duration firstWait;

    public Hub(HubSettings settings) {
        this(settings, _ -> {});
    }

    /** {@code notices} hears why a download waits, and for how long. */
    public Hub(HubSettings settings, Consumer<String> notices) {
        this(settings, notices, Duration.ofSeconds(1));
    }

    /** With the wait before the first retry, which doubles from then on. */
    Hub(HubSettings settings, Consumer<String> notices, Duration firstWait) {
        this.settings = settings;
        this.notices = notices;
        this.firstWait = firstWait;
    }

    /** The model, if its files are in the cache. Uses no network and reads neither file. */
    public Optional<LocalModel> find(ModelSpec spec) {
        boolean present = Stream.of(spec.weights(), spec.tokenizer())
                .allMatch(file -> snapshot(spec, file).toFile().length() == file.size());
        return present
                ? Optional.of(spec.at(snapshot(spec, spec.weights()), snapshot(spec, spec.tokenizer())))
                : Optional.empty();
    }

    /**
     * Downloads what the cache lacks of a model, or has damaged.
     *
     * @param progress hears how many of the model's bytes are here
     * @throws RefusedException if the hub does not serve it
     */
    public LocalModel fetch(ModelSpec spec, LongConsumer progress) {
        try {
            if (!isIntact(spec)) {
                if (settings.offline()) {
                    throw new ModelException(spec.name() + " is not in " + settings.cache()
                            + ", and HF_HUB_OFFLINE forbids the download.");
                }
                download(spec, progress);
            }
            keepFromPruning(spec);
            return find(spec).orElseThrow();
        } catch (IOException cause) {
            throw new ModelException(
                    "cannot download " + spec.name() + " from "
                            + settings.endpoint().getHost() + ": " + reason(cause)
                            + "\nRun 'rekal model download' to go on from here. HF_ENDPOINT and HTTPS_PROXY are honoured.",
                    cause);
        }
    }

    private static @Nullable String reason(IOException cause) {
        return switch (cause) {
            case UnknownHostException _ -> "unknown host " + cause.getMessage();
            case FileSystemException _ -> "cannot write " + cause.getMessage();
            default -> cause.getMessage();
        };
    }

    /** Names the pinned revision in a ref of rekal's own, because the hub's tools prune any revision that no ref names. */
    private void keepFromPruning(ModelSpec spec) throws IOException {
        Path ref = folder(spec).resolve("refs/rekal");
        boolean named = Files.exists(ref) && Files.readString(ref).equals(spec.revision());
        // A cache that is shared read-only is not pruned from here either.
        if (!named && Files.isWritable(folder(spec))) {
            Files.createDirectories(ref.getParent());
            Files.writeString(ref, spec.revision());
        }
    }

    private boolean isIntact(ModelSpec spec) throws IOException {
        return isIntact(spec.weights(), snapshot(spec, spec.weights()))
                && isIntact(spec.tokenizer(), snapshot(spec, spec.tokenizer()));
    }

    private static boolean isIntact(ModelSpec.Pinned file, Path path) throws IOException {
        return Files.exists(path) && file.matches(path);
    }

    private void download(ModelSpec spec, LongConsumer progress) throws IOException {
        Files.createDirectories(folder(spec).resolve("blobs"));
        Path lock = Files.createDirectories(
                        settings.cache().resolve(".locks").resolve(folder(spec).getFileName()))
                .resolve("rekal.lock");
        synchronized (DOWNLOADING) {
            try (FileChannel channel = FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                    FileLock _ = channel.lock()) {
                Path tokenizer = blob(spec, spec.tokenizer(), progress);
                Path weights = blob(
                        spec,
                        spec.weights(),
                        bytes -> progress.accept(spec.tokenizer().size() + bytes));
                try (Embedder embedder = Embedder.load(spec.at(weights, tokenizer))) {
                    embedder.check();
                }
                link(snapshot(spec, spec.tokenizer()), tokenizer);
                link(snapshot(spec, spec.weights()), weights);
            } catch (RefusedException refusal) {
                removeIfEmpty(folder(spec).resolve("blobs"), folder(spec));
                throw new RefusedException("the hub does not serve " + spec.name() + " (" + refusal.getMessage() + ")");
            }
        }
    }

    /** The hub's own tools report an empty model folder as damage. */
    private static void removeIfEmpty(Path... folders) throws IOException {
        try {
            for (Path folder : folders) {
                Files.deleteIfExists(folder);
            }
        } catch (DirectoryNotEmptyException _) {
            // It holds part of a download, or another revision.
        }
    }

    private Path blob(ModelSpec spec, ModelSpec.Pinned file, LongConsumer progress) throws IOException {
        Path blob = folder(spec).resolve("blobs").resolve(file.sha256());
        if (!isIntact(file, blob)) {
            Path partial = blob.resolveSibling(file.sha256() + ".incomplete");
            URI address =
                    settings.endpoint().resolve(spec.repository() + "/resolve/" + spec.revision() + "/" + file.path());
            new Download(new HubConnections(settings), address, file, partial, progress, notices).run(firstWait);
            Files.move(partial, blob, StandardCopyOption.ATOMIC_MOVE);
        }
        return blob;
    }

    private static void link(Path link, Path blob) throws IOException {
        Path folder = Files.createDirectories(requireNonNull(link.getParent()));
        Files.deleteIfExists(link);
        Files.createSymbolicLink(link, folder.relativize(blob));
    }

    private Path folder(ModelSpec spec) {
        return settings.cache().resolve("models--" + spec.repository().replace("/", "--"));
    }

    private Path snapshot(ModelSpec spec, ModelSpec.Pinned file) {
        return folder(spec).resolve("snapshots").resolve(spec.revision()).resolve(file.path());
    }
}
