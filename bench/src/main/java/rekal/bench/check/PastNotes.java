package rekal.bench.check;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.bench.measure.Driver;
import rekal.bench.notes.Replies;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;

/**
 * The recorded notes that a ledger of the past may have. A prompt's name is a hash of its statements, so a reply that is found by name
 * was written from no later turn.
 *
 * @param commits by a prompt's name, the commits that it has in the whole history
 * @param times when the last turn that each note of the whole history cites was said
 */
record PastNotes(Replies replies, Map<String, List<String>> commits, List<Instant> times) {
    /** {@code whole} has the whole history, and has just been given the replies. */
    static PastNotes of(Replies replies, Replies.Given given, Driver whole) {
        Map<String, Instant> turns = whole.rekal(
                        "query",
                        "--json",
                        "SELECT session_id, turn_index AS turn, epoch_ms(ts) AS millis FROM turns WHERE ts IS NOT NULL")
                .output()
                .lines()
                .map(JsonText::parse)
                .collect(Collectors.toMap(PastNotes::keyOf, turn -> Instant.ofEpochMilli(turn.number("millis"))));
        return new PastNotes(
                replies,
                given.written().get("prompts").items().stream()
                        .collect(Collectors.toMap(
                                prompt -> prompt.text("name"),
                                prompt -> prompt.get("commits").texts(),
                                (first, _) -> first)),
                JsonText.parse(whole.rekal("notes", "--json", "--limit", "100000")
                                .output())
                        .get("notes")
                        .items()
                        .stream()
                        .map(note -> note.get("cites").items().stream()
                                .flatMap(cited -> Stream.ofNullable(turns.get(keyOf(cited))))
                                .max(Comparator.naturalOrder())
                                .orElse(Instant.MAX))
                        .toList());
    }

    private static String keyOf(Json turn) {
        return turn.text("session_id") + " " + turn.number("turn");
    }

    /** A reply waits until its prompt has all the commits whose diffs the writer saw. */
    void giveTo(Driver driver) {
        replies.give(
                driver,
                driver.corpus().folder().resolve("prompts"),
                prompt -> prompt.get("commits").texts().equals(commits.get(prompt.text("name"))));
    }

    /** How many notes of the whole history cite only what was said before a time. */
    long before(Instant end) {
        return times.stream().filter(end::isAfter).count();
    }
}
