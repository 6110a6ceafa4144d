package rekal.engine.why;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.git.History;
import rekal.capture.git.Repository;
import rekal.capture.store.SafeFiles;

/** What {@code rekal why} was asked about. */
sealed interface WhyTarget {
    /** Oldest first. {@code named} is the commit, if one was named: a merge stands for the commits that it brought in too. */
    record Commits(@Nullable String named, List<String> commits) implements WhyTarget {}

    /** Lines of a file in the work tree, counted from 1, both ends included. */
    record Stretch(String path, List<String> file, int first, int last) implements WhyTarget {}

    /** {@code FILE:12}, {@code FILE:12-20}, {@code FILE:12,20}, a compiler's {@code FILE:12:5}, or a code host's {@code FILE#L12-L20}. */
    Pattern PLACE = Pattern.compile("(.+?)(?::|#L)(\\d{1,9})(?:[-,]L?(\\d{1,9})|:\\d*:?)?");

    static WhyTarget parse(Repository repository, String text) {
        Matcher place = PLACE.matcher(text);
        Optional<Path> whole = file(repository, text);
        if (whole.isPresent()) {
            return stretch(repository, whole.get(), 1, Integer.MAX_VALUE);
        }
        Optional<Path> part = place.matches() ? file(repository, place.group(1)) : Optional.empty();
        if (part.isPresent()) {
            return stretch(
                    repository,
                    part.get(),
                    Integer.parseInt(place.group(2)),
                    Integer.parseInt(requireNonNullElse(place.group(3), place.group(2))));
        }
        History history = new History(repository);
        String commit = repository.resolve(List.of(text)).get(text);
        if (commit != null) {
            return new Commits(commit, history.withMerged(commit));
        }
        if (Files.isDirectory(repository.environment().resolve(text))) {
            throw new RekalException(
                    text + " is a folder. 'rekal search --file " + text + "' lists the sessions that changed it.");
        }
        return new Commits(
                null,
                (text.contains("..") ? history.range(text) : Optional.<List<String>>empty())
                        .orElseThrow(() -> new RekalException("'" + (place.matches() ? place.group(1) : text)
                                + "' is neither a file nor a commit here. To ask in words, use 'rekal search'.")));
    }

    /** From the caller's folder, else from the root, as output names files. */
    private static Optional<Path> file(Repository repository, String name) {
        Path root = repository.workTree();
        return root == null
                ? Optional.empty()
                : Stream.of(repository.environment().resolve(name), root.resolve(name))
                        .filter(Files::isRegularFile)
                        .findFirst();
    }

    private static Stretch stretch(Repository repository, Path file, int first, int last) {
        Path root = requireNonNull(repository.workTree());
        try {
            Path real = file.toRealPath();
            if (!real.startsWith(root)) {
                throw new RekalException(file + " is outside this work tree.");
            }
            String path = root.relativize(real).toString();
            String text = Files.size(real) > History.MAX_FILE_BYTES ? "\0" : SafeFiles.read(real);
            if (text.contains("\0")) {
                throw new RekalException(path + " is not text, or is larger than 2 MB. Ask about one of its commits.");
            }
            List<String> lines = List.of(text.substring(0, text.length() - (text.endsWith("\n") ? 1 : 0))
                    .split("\n", -1));
            if (text.isEmpty() || first < 1 || first > lines.size() || last < first) {
                throw new RekalException(
                        text.isEmpty()
                                ? path + " is empty."
                                : path + " has lines 1 to " + lines.size() + ". Give one, or a range such as " + path
                                        + ":1-" + lines.size() + ".");
            }
            return new Stretch(path, lines, first, Math.min(last, lines.size()));
        } catch (IOException cause) {
            throw RekalException.cannot("read " + file, cause);
        }
    }
}
