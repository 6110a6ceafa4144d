package rekal.testkit;

import static rekal.testkit.Jsons.object;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Answers prompts for notes as a writer would, with notes that a test has worded.
 *
 * {@snippet :
 * repository.rekal("notes", "--prompts", folder.toString());
 * NoteReplies.of(note("decision", "It waits 250 ms, because the gateway throttles.", "gateway throttles").on("Retry.java:4"))
 *         .answerAll(folder);
 * repository.rekal("notes", "--replies", folder.toString());
 * }
 */
public record NoteReplies(List<Note> notes) {
    private static final String PROMPT = ".prompt";
    private static final Pattern STATEMENT = Pattern.compile("(?m)^\\[(\\d+)] (.*)$");
    private static final Pattern EARLIER_NOTE = Pattern.compile("(?m)^\\[(n\\d+)] (.*)$");

    /**
     * One line of a reply.
     *
     * @param cites some words of each statement that it cites
     * @param lines such as {@code src/Retry.java:40-44}
     * @param replaces some words of each earlier note that it replaces
     */
    public record Note(
            String kind, String text, List<String> cites, List<String> lines, List<String> replaces, int weight) {
        public Note on(String... places) {
            return new Note(kind, text, cites, List.of(places), replaces, weight);
        }

        public Note replacing(String... words) {
            return new Note(kind, text, cites, lines, List.of(words), weight);
        }

        public Note weighing(int newWeight) {
            return new Note(kind, text, cites, lines, replaces, newWeight);
        }

        private boolean suits(String prompt) {
            return cites.stream()
                    .allMatch(words -> find(STATEMENT, words, prompt).isPresent());
        }

        private String json(String prompt) {
            List<Integer> statements = cites.stream()
                    .map(words -> Integer.valueOf(find(STATEMENT, words, prompt).orElseThrow()))
                    .toList();
            List<String> earlier = replaces.stream()
                    .map(words -> find(EARLIER_NOTE, words, prompt)
                            .orElseThrow(() -> new AssertionError("no earlier note has '" + words + "':\n" + prompt)))
                    .toList();
            return Jsons.write(object(
                    "kind",
                    kind,
                    "text",
                    text,
                    "cites",
                    statements,
                    "lines",
                    lines,
                    "replaces",
                    earlier,
                    "weight",
                    weight));
        }
    }

    public static NoteReplies of(Note... notes) {
        return new NoteReplies(List.of(notes));
    }

    /** A note of weight 2 on no lines. It cites the first statement that has each of {@code cites}. */
    public static Note note(String kind, String text, String... cites) {
        return new Note(kind, text, List.of(cites), List.of(), List.of(), 2);
    }

    /** The notes whose statements the prompt has. Without any, the reply says that there is nothing to note. */
    public String replyTo(String prompt) {
        String reply = notes.stream()
                .filter(note -> note.suits(prompt))
                .map(note -> note.json(prompt) + "\n")
                .collect(Collectors.joining());
        return reply.isEmpty() ? "{}\n" : reply;
    }

    /** Saves a reply beside each prompt of a folder that has none. Fails if a note suits none of those prompts. */
    public void answerAll(Path folder) {
        List<Note> unused = new ArrayList<>(notes);
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(PROMPT)).toList()) {
                Path reply = file.resolveSibling(file.getFileName().toString().replace(PROMPT, ".reply"));
                if (!Files.exists(reply)) {
                    String prompt = Files.readString(file);
                    Files.writeString(reply, replyTo(prompt));
                    unused.removeIf(note -> note.suits(prompt));
                }
            }
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
        if (!unused.isEmpty()) {
            throw new AssertionError("no prompt in " + folder + " has the statements of " + unused);
        }
    }

    private static Optional<String> find(Pattern numbered, String words, String prompt) {
        return numbered.matcher(prompt)
                .results()
                .filter(line -> line.group(2).contains(words))
                .findFirst()
                .map(line -> line.group(1));
    }
}
