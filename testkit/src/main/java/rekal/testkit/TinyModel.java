package rekal.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static rekal.testkit.Jsons.object;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A generated ONNX graph with nomic's inputs and outputs, and its tokenizer. A token's state is a row of a random table,
 * so texts that share words are near each other, and a test can work out any vector by hand.
 */
public final class TinyModel {
    public static final int WIDTH = 768;
    public static final List<String> VOCABULARY =
            List.of(("[UNK] [CLS] [SEP] search _ query document : why does the login test fail fails because"
                            + " session expires bake a cake with flour and eggs make database faster an index makes run quickly my sister plays violin on sundays")
                    .split(" "));

    private static final int FLOAT = 1;
    private static final int INT64 = 7;

    private final List<String> vocabulary;
    private final float[][] table;

    /** With a spread of zero every token is the same, as in a model that is broken. */
    public TinyModel(long seed, double spread) {
        this(seed, spread, List.of());
    }

    public TinyModel(long seed, double spread, Collection<String> moreWords) {
        vocabulary = Stream.concat(VOCABULARY.stream(), moreWords.stream())
                .distinct()
                .toList();
        table = new float[vocabulary.size()][WIDTH];
        Random random = new Random(seed);
        for (float[] row : table) {
            for (int i = 0; i < WIDTH; i++) {
                row[i] = (float) (0.25 + (i % 2) * 0.01 + spread * random.nextGaussian());
            }
        }
    }

    public float[] state(String token) {
        return table[vocabulary.indexOf(token)];
    }

    /** Writes it as a folder that {@code rekal model use} takes for a nomic model. */
    public Path writeTo(Path folder) {
        Sandbox.write(folder.resolve("model.onnx"), weights());
        Sandbox.write(folder.resolve("tokenizer.json"), tokenizer());
        Sandbox.write(folder.resolve("config.json"), "{\"model_type\": \"nomic_bert\"}");
        return folder;
    }

    public byte[] tokenizer() {
        Map<String, Object> ids = new LinkedHashMap<>();
        vocabulary.forEach(token -> ids.put(token, ids.size()));
        return Jsons.write(object(
                        "version",
                        "1.0",
                        "added_tokens",
                        List.of(),
                        "normalizer",
                        object("type", "Lowercase"),
                        "pre_tokenizer",
                        object("type", "BertPreTokenizer"),
                        "post_processor",
                        object("type", "BertProcessing", "cls", List.of("[CLS]", 1), "sep", List.of("[SEP]", 2)),
                        "model",
                        object(
                                "type",
                                "WordPiece",
                                "unk_token",
                                "[UNK]",
                                "continuing_subword_prefix",
                                "##",
                                "max_input_chars_per_word",
                                100,
                                "vocab",
                                ids)))
                .getBytes(UTF_8);
    }

    /** The field numbers are those of {@code onnx.proto}. */
    public byte[] weights() {
        ByteBuffer data =
                ByteBuffer.allocate(table.length * WIDTH * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        Arrays.stream(table).forEach(row -> IntStream.range(0, WIDTH).forEach(i -> data.putFloat(row[i])));
        Message graph = new Message()
                .add(
                        1,
                        new Message()
                                .add(1, "table")
                                .add(1, "input_ids")
                                .add(2, "last_hidden_state")
                                .add(4, "Gather"))
                .add(2, "tiny")
                .add(
                        5,
                        new Message()
                                .add(1, table.length)
                                .add(1, WIDTH)
                                .add(2, FLOAT)
                                .add(8, "table")
                                .add(9, data.array()));
        List.of("input_ids", "token_type_ids", "attention_mask").forEach(input -> graph.add(11, tensor(input, INT64)));
        graph.add(12, tensor("last_hidden_state", FLOAT));
        return new Message()
                .add(1, 8)
                .add(7, graph)
                .add(8, new Message().add(2, 14))
                .bytes
                .toByteArray();
    }

    private static Message tensor(String name, int type) {
        Message shape = new Message().add(1, new Message().add(2, "batch")).add(1, new Message().add(2, "tokens"));
        if (type == FLOAT) {
            shape.add(1, new Message().add(1, WIDTH));
        }
        return new Message()
                .add(1, name)
                .add(2, new Message().add(1, new Message().add(1, type).add(2, shape)));
    }

    /** Enough of the protocol buffer encoding for one graph. */
    private static final class Message {
        private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        Message add(int field, int number) {
            varint(field << 3);
            varint(number);
            return this;
        }

        Message add(int field, byte[] content) {
            varint(field << 3 | 2);
            varint(content.length);
            bytes.writeBytes(content);
            return this;
        }

        Message add(int field, String text) {
            return add(field, text.getBytes(UTF_8));
        }

        Message add(int field, Message message) {
            return add(field, message.bytes.toByteArray());
        }

        private void varint(int value) {
            int rest = value;
            for (; rest >= 0x80; rest >>>= 7) {
                bytes.write((rest & 0x7F) | 0x80);
            }
            bytes.write(rest);
        }
    }
}
