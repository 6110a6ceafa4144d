package rekal.bench.corpus;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static rekal.testkit.Jsons.object;

import java.nio.file.Files;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import rekal.testkit.Jsons;
import rekal.testkit.Sandbox;

/** Larger corpora made from a real one, the same at every run. */
public final class Seeded {
    private static final long SEED = 20_261;
    private static final int TURNS_A_SESSION = 40;
    private static final List<String> ID_FIELDS =
            List.of("uuid", "parentUuid", "leafUuid", "sessionId", "id", "tool_use_id");
    private static final List<String> TEXT_FIELDS = List.of("text", "content", "plan", "planContent");
    /** The markers by which a reader tells injected text lie within a text's first characters, which stay as they are. */
    private static final int KEPT_OPENING = 220;

    private static final int WORDS_A_SWAP = 12;

    private Seeded() {}

    /**
     * Writes each transcript several times, with ids of its own and some neighbouring words swapped. So bytes, records and
     * passages all grow by that factor, and hardly a long passage shares a vector with another.
     */
    public static void multiply(Corpus real, Corpus corpus, int factor) {
        real.transcripts().parallelStream().forEach(file -> {
            String text = Sandbox.unchecked(() -> Files.readString(file, ISO_8859_1))
                    .replace(real.repository().toString(), corpus.repository().toString());
            for (int copy = 0; copy < factor; copy++) {
                byte[] bytes = text.getBytes(ISO_8859_1);
                int digit = copy;
                ID_FIELDS.forEach(field -> forEachValue(text, field, (from, to) -> mark(bytes, from, to, digit)));
                TEXT_FIELDS.forEach(field -> forEachValue(
                        text,
                        field,
                        (from, to) -> swapWords(
                                bytes, from + KEPT_OPENING, to, new Random(SEED + digit * 7919L + to - from))));
                byte[] name = file.getFileName().toString().getBytes(ISO_8859_1);
                mark(name, 0, name.length - ".jsonl".length(), copy);
                Sandbox.write(corpus.transcriptFolder().resolve(new String(name, ISO_8859_1)), bytes);
            }
        });
    }

    private static void forEachValue(String text, String field, BiConsumer<Integer, Integer> action) {
        String opening = "\"" + field + "\":\"";
        for (int at = text.indexOf(opening); at >= 0; at = text.indexOf(opening, at + 1)) {
            int end = text.indexOf('"', at + opening.length());
            while (end > 0 && text.charAt(end - 1) == '\\') {
                end = text.indexOf('"', end + 1);
            }
            action.accept(at + opening.length(), end);
        }
    }

    private static void mark(byte[] bytes, int from, int to, int copy) {
        if (to - from >= 20 && Character.isLetterOrDigit(bytes[to - 1]) && Character.isLetterOrDigit(bytes[to - 2])) {
            bytes[to - 1] = (byte) Character.forDigit(copy, Character.MAX_RADIX);
        }
    }

    /** Swaps only plain words between spaces, so that no escape is cut. */
    private static void swapWords(byte[] bytes, int from, int to, Random random) {
        for (int at = from; at < to; at++) {
            if (bytes[at] == ' ' && random.nextInt(WORDS_A_SWAP) == 0) {
                int middle = endOfWord(bytes, at + 1, to);
                int end = middle < 0 ? -1 : endOfWord(bytes, middle + 1, to);
                if (end > 0) {
                    byte[] first = Arrays.copyOfRange(bytes, at, middle);
                    System.arraycopy(bytes, middle, bytes, at, end - middle);
                    System.arraycopy(first, 0, bytes, end - first.length, first.length);
                }
            }
        }
    }

    private static int endOfWord(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && bytes[at] >= 'a' && bytes[at] <= 'z') {
            at++;
        }
        return at > from && at < to && bytes[at] == ' ' ? at : -1;
    }

    /** Writes so many turns, drawn from real ones with some words swapped, in sessions without tool calls. */
    public static void draw(List<String> realTurns, Corpus corpus, int turns) {
        IntStream.range(0, turns / TURNS_A_SESSION)
                .parallel()
                .forEach(number -> drawSession(realTurns, corpus, number, TURNS_A_SESSION));
    }

    /** Writes one such session. Its number seeds it. */
    public static void drawSession(List<String> realTurns, Corpus corpus, int number, int turns) {
        Random random = new Random(SEED + number);
        String id = new UUID(random.nextLong(), random.nextLong()).toString();
        int first = random.nextInt(realTurns.size());
        StringBuilder lines = new StringBuilder();
        for (int turn = 0; turn < turns; turn++) {
            byte[] text = realTurns.get((first + turn) % realTurns.size()).getBytes(UTF_8);
            swapWords(text, 0, text.length, random);
            lines.append(Jsons.write(object(
                            "type",
                            turn % 6 == 0 ? "user" : "assistant",
                            "uuid",
                            new UUID(random.nextLong(), random.nextLong()).toString(),
                            "sessionId",
                            id,
                            "cwd",
                            corpus.repository().toString(),
                            "timestamp",
                            Instant.ofEpochMilli(1_700_000_000_001L + number * 1_800_000L + turn * 30_000L)
                                    .toString(),
                            "message",
                            object("content", "In round " + number + ": " + new String(text, UTF_8)))))
                    .append('\n');
        }
        Sandbox.write(corpus.transcriptFolder().resolve(id + ".jsonl"), lines.toString());
    }
}
