package rekal.capture.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Reads files out of git's objects, in a clone that may lack some. */
public record Blobs(Git git) {
    /** Makes something of a stream, which it reads to its end. */
    public interface Reader<T> {
        T read(InputStream content) throws IOException;
    }

    private static final int AT_A_TIME = 200;

    /** The objects of some commits' trees that this clone lacks. In a partial clone, asking for one of them makes git give up. */
    public Set<String> missingIn(Collection<String> commits) {
        return git
                .feed(linesOf(commits), "rev-list", "--objects", "--no-walk", "--missing=print", "--quiet", "--stdin")
                .lines()
                .stream()
                .filter(line -> line.startsWith("?"))
                .map(line -> line.substring(1))
                .collect(Collectors.toSet());
    }

    /** By id, the sizes of those that git can tell. */
    public Map<String, Long> sizes(List<String> ids) {
        Map<String, Long> sizes = new HashMap<>();
        inGroups(
                ids,
                "--batch-check",
                output -> output.lines()
                        .map(line -> line.split(" "))
                        .filter(words -> words.length == 3)
                        .forEach(words -> sizes.put(words[0], Long.parseLong(words[2]))));
        return sizes;
    }

    /** Gives the id and the text of each small file that git can read. */
    public void forEachText(List<String> ids, BiConsumer<String, String> reader) {
        inGroups(ids, "--batch", output -> {
            int at = 0;
            while (at < output.length()) {
                int start = output.indexOf('\n', at) + 1;
                String[] words = output.substring(at, start - 1).split(" ");
                at = start;
                if (words.length == 3) {
                    int end = start + Integer.parseInt(words[2]);
                    reader.accept(
                            words[0], new String(output.substring(start, end).getBytes(ISO_8859_1), UTF_8));
                    at = end + 1;
                }
            }
        });
    }

    /** One corrupt object ends git's run, so the others of its group are then asked for singly. */
    private void inGroups(List<String> ids, String mode, Consumer<String> reader) {
        for (int from = 0; from < ids.size(); from += AT_A_TIME) {
            List<String> group = ids.subList(from, Math.min(ids.size(), from + AT_A_TIME));
            Git.Result result = git.rawOrFailed(linesOf(group), "cat-file", mode);
            if (result.succeeded()) {
                reader.accept(result.output());
            } else if (group.size() > 1) {
                group.forEach(id -> inGroups(List.of(id), mode, reader));
            }
        }
    }

    /** Streams some files as one, with a line end before and after each. */
    public <T> T joined(List<String> ids, Reader<T> reader) throws IOException {
        List<T> read = new ArrayList<>();
        Git.Result result = git.stream(
                linesOf(ids),
                output -> {
                    read.add(reader.read(output));
                    return "";
                },
                List.of("cat-file", "--batch="));
        if (!result.succeeded()) {
            throw new IOException("git cannot read it: " + result.complaint());
        }
        return read.getFirst();
    }

    private static String linesOf(Collection<String> ids) {
        return ids.stream().map(id -> id + "\n").collect(Collectors.joining());
    }
}
