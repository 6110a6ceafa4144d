package rekal.bench.corpus;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.Zstd;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.Git;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.ledger.Canonical;
import rekal.capture.session.Hashes;
import rekal.capture.store.SafeFiles;

/**
 * A generated year of a team: each teammate's commits, and on a remote a pack for each, with a session of a few exchanges,
 * their edits and a note. It is the same at every run. The first teammate has some more packs, which are held back.
 */
public final class TeamHistory {
    public static final int PACKS_A_YEAR = 100;
    public static final int EXCHANGES = 4;
    public static final int TURNS_A_PACK = 3 * EXCHANGES;

    private static final long SEED = 20_263;
    private static final Instant START = Instant.parse("2025-03-01T00:00:00Z");
    private static final Duration APART = Duration.ofDays(365).dividedBy(PACKS_A_YEAR);
    private static final String ID_DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
    private static final String HELD_BACK = "refs/held/back";
    private static final int VOCABULARY = 20_000;
    private static final int LINES_AN_EDIT = 8;
    private static final int FILES_A_TEAMMATE = 20;

    private final Random random = new Random(SEED);
    private final List<String> vocabulary =
            IntStream.range(0, VOCABULARY).mapToObj(_ -> word()).toList();
    private final StringBuilder code = new StringBuilder();
    private final StringBuilder packs = new StringBuilder();
    private final List<String> clones;
    private final String[] previous;
    private final Corpus corpus;
    private int heldBack;

    /** Writes it into a folder, in the place of whatever was there. */
    public TeamHistory(Path folder, int teammates, int heldBack) {
        this.heldBack = heldBack;
        clones = IntStream.range(0, teammates).mapToObj(_ -> id()).toList();
        previous = new String[teammates];
        Arrays.fill(previous, "");
        for (int number = 1; number <= PACKS_A_YEAR + heldBack; number++) {
            for (int teammate = 0; teammate < (number <= PACKS_A_YEAR ? teammates : 1); teammate++) {
                work(teammate, number);
            }
        }
        SafeFiles.delete(folder);
        corpus = Corpus.withoutCode(folder, _ -> {});
        corpus.git().raw(code.toString(), "fast-import", "--quiet");
        corpus.git().require("checkout", "--quiet", "team");
        corpus.git(folder).require("init", "--quiet", "--bare", "remote.git");
        corpus.git()
                .require("remote", "add", "origin", folder.resolve("remote.git").toString());
        remote().raw(packs.toString(), "fast-import", "--quiet");
        publish();
    }

    public Corpus corpus() {
        return corpus;
    }

    /** Has the first teammate push one more pack. */
    public void pushOne() {
        heldBack--;
        publish();
    }

    private void publish() {
        remote().require("update-ref", refOf(0), HELD_BACK + "~" + heldBack);
    }

    private Git remote() {
        return corpus.git(corpus.folder().resolve("remote.git"));
    }

    private String refOf(int teammate) {
        return "refs/rekal/packs/" + clones.get(teammate);
    }

    private void work(int teammate, int number) {
        Instant start = START.plus(APART.multipliedBy(number)).plus(Duration.ofHours(teammate));
        String email = "dev" + teammate + "@example.com";
        String path = "part" + teammate + "/file" + number % FILES_A_TEAMMATE + ".txt";
        List<String> written = IntStream.range(0, EXCHANGES * LINES_AN_EDIT)
                .mapToObj(_ -> "apply(" + words(4).replace(" ", ", ") + ");")
                .toList();
        List<Object> lines = new SessionLines(email, start, path).writing(written);
        Object header = Json.object(
                "schema",
                "rekal.pack",
                "format",
                1,
                "clone_id",
                clones.get(teammate),
                "number",
                number,
                "previous",
                previous[teammate],
                "records",
                lines.size());
        lines.addFirst(header);
        byte[] pack = Zstd.compress(lines.stream()
                .map(JsonText::write)
                .collect(Collectors.joining("\n", "", "\n"))
                .getBytes(UTF_8));
        previous[teammate] = Canonical.hex(pack);
        String committer = "\ncommitter Dev <" + email + "> "
                + start.plus(Duration.ofMinutes(EXCHANGES + 1)).getEpochSecond() + " +0000\n";
        code.append("commit refs/heads/team" + committer + data("Apply " + words(5)) + "M 644 inline " + path + "\n"
                + data(String.join("\n", written) + "\n"));
        packs.append("commit " + (teammate == 0 ? HELD_BACK : refOf(teammate)) + committer + data("Pack " + number)
                + "M 644 inline pack.jsonl.zst\n" + data(new String(pack, ISO_8859_1)));
    }

    /** The lines of one session in a pack. */
    private final class SessionLines {
        private final List<Object> lines = new ArrayList<>();
        private final Map<String, @Nullable Object> session;
        private final String path;
        private Instant time;
        private int turns;
        private int calls;

        SessionLines(String email, Instant start, String path) {
            this.path = path;
            time = start;
            session = row("session_records", "id", id(), "source", "claude-code", "native_id", key());
            session.putAll(Json.object("actor_type", "human", "user_email", email, "captured_at", start.toString()));
            lines.add(session);
            lines.add(row("title_records", "rank", 0, "title", words(6)));
        }

        List<Object> writing(List<String> written) {
            for (int from = 0; from < written.size(); from += LINES_AN_EDIT) {
                turn("human", prose(2));
                turn("assistant", prose(3));
                call("Read", "path", path, "is_edit", false);
                call(
                        "Edit",
                        "path",
                        path,
                        "is_edit",
                        true,
                        "line_hashes",
                        written.subList(from, from + LINES_AN_EDIT).stream()
                                .map(Hashes::line)
                                .toList());
                call("Bash", "cmd_prefix", "make " + words(2), "is_edit", false);
                String reason = "It waits because " + prose(1);
                String turn = turn("assistant", reason + " " + prose(6));
                if (from + LINES_AN_EDIT == written.size()) {
                    note(turn, reason);
                }
            }
            return lines;
        }

        private String turn(String role, String content) {
            String key = key();
            Map<String, @Nullable Object> turn = row("turn_records", "turn_index", turns++, "role", role);
            turn.putAll(Json.object("content", content, "ts", tick(), "record_key", key, "revision", 0));
            lines.add(turn);
            return key;
        }

        private void call(String tool, Object... fields) {
            long ref = random.nextLong();
            Map<String, @Nullable Object> call = row("call_records", fields);
            call.putAll(Json.object("call_order", calls++, "turn_index", turns - 1, "tool", tool));
            call.putAll(Json.object("ts", tick(), "call_ref", ref, "record_key", key()));
            lines.add(call);
            lines.add(row("result_records", "call_ref", ref, "ts", tick(), "outcome", "ok"));
        }

        private void note(String turn, String reason) {
            String call = key();
            String note = key();
            Map<String, @Nullable Object> record = row("note_records", "record_key", note, "call_key", call);
            record.putAll(Json.object("kind", "decision", "content", prose(1), "weight", 2));
            Map<String, @Nullable Object> line = Json.object(
                    "notes",
                    List.of(
                            row("note_calls", "record_key", call, "ts", tick(), "writer", "generated", "dropped", 0),
                            row("note_sources", "call_key", call, "source_key", turn, "revision", 0),
                            record,
                            row(
                                    "note_citations",
                                    "note_key",
                                    note,
                                    "line_number",
                                    0,
                                    "turn_key",
                                    turn,
                                    "content",
                                    reason)));
            line.putAll(session);
            lines.add(line);
        }

        private String tick() {
            time = time.plusSeconds(5);
            return time.toString();
        }
    }

    private static Map<String, @Nullable Object> row(String table, Object... fields) {
        Map<String, @Nullable Object> row = Json.object("table", table);
        row.putAll(Json.object(fields));
        return row;
    }

    private String prose(int sentences) {
        return IntStream.range(0, sentences).mapToObj(_ -> words(12) + ".").collect(Collectors.joining(" "));
    }

    /** A few words are common and most are rare, as in real talk. */
    private String words(int count) {
        return IntStream.range(0, count)
                .mapToObj(_ -> vocabulary.get((int) Math.pow(VOCABULARY, random.nextDouble()) - 1))
                .collect(Collectors.joining(" "));
    }

    private String word() {
        return random.ints(3 + random.nextInt(7), 'a', 'z' + 1)
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
    }

    private String id() {
        return random.ints(25, 0, ID_DIGITS.length())
                .mapToObj(digit -> ID_DIGITS.substring(digit, digit + 1))
                .collect(Collectors.joining("", "0", ""));
    }

    private String key() {
        return new UUID(random.nextLong(), random.nextLong()).toString();
    }

    private static String data(String bytes) {
        return "data " + bytes.length() + "\n" + bytes + "\n";
    }
}
