package rekal.bench.corpus;

import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import rekal.capture.RekalException;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;
import rekal.testkit.ClaudeTranscript;

/** One conversation of LoCoMo (Maharana et al., 2024): two people, over months, with its authors' questions. */
public record LoCoMo(Json sample) {
    private static final DateTimeFormatter DATE = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern("h:mm a 'on' d MMMM, yyyy")
            .toFormatter(Locale.ENGLISH)
            .withZone(ZoneOffset.UTC);
    private static final List<String> KINDS =
            List.of("multi-hop", "temporal", "open-domain", "single-hop", "adversarial");

    private record Turn(String id, String session, Instant time, String speaker, String text) {}

    public static List<LoCoMo> read(Path file) {
        List<LoCoMo> conversations = JsonText.parse(SafeFiles.read(file)).items().stream()
                .map(LoCoMo::new)
                .toList();
        if (conversations.isEmpty() || conversations.getFirst().turns().isEmpty()) {
            throw new RekalException(file + " is not LoCoMo's data/locomo10.json.");
        }
        return conversations;
    }

    /** Writes each session as a transcript, in which the first speaker is the person and the second the agent. */
    public void stage(Corpus corpus) {
        Map<String, ClaudeTranscript> sessions = new HashMap<>();
        for (Turn turn : turns()) {
            ClaudeTranscript session = sessions.computeIfAbsent(
                    turn.session(),
                    id -> new ClaudeTranscript(
                            corpus.transcriptFolder().resolve(id + ".jsonl"), id, corpus.repository()));
            session.time = turn.time();
            String text = turn.speaker() + ": " + turn.text();
            if (turn.speaker().equals(sample.get("conversation").text("speaker_a"))) {
                session.human(text);
            } else {
                session.assistant(text);
            }
        }
    }

    /** The questions that have evidence, all of which names a turn. */
    public List<Question> questions() {
        Map<String, Turn> turns = turns().stream().collect(Collectors.toMap(Turn::id, turn -> turn));
        List<Question> questions = new ArrayList<>();
        for (Json question : sample.get("qa").items()) {
            List<String> ids = question.get("evidence").texts();
            if (!ids.isEmpty() && turns.keySet().containsAll(ids)) {
                List<Turn> evidence = ids.stream().map(turns::get).toList();
                questions.add(new Question(
                        question.text("question"),
                        KINDS.get((int) question.number("category") - 1),
                        evidence.stream().map(Turn::session).collect(Collectors.toSet()),
                        evidence.stream().map(Turn::time).collect(Collectors.toSet())));
            }
        }
        return questions;
    }

    private List<Turn> turns() {
        List<Turn> turns = new ArrayList<>();
        Json conversation = sample.get("conversation");
        conversation.fields().forEach((session, said) -> {
            List<Json> items = said.items();
            for (int at = 0; at < items.size(); at++) {
                // A second between turns tells them apart in the results.
                Instant time = DATE.parse(conversation.text(session + "_date_time"), Instant::from)
                        .plusSeconds(at);
                turns.add(new Turn(
                        items.get(at).text("dia_id"),
                        session,
                        time,
                        items.get(at).text("speaker"),
                        items.get(at).text("text")));
            }
        });
        return turns;
    }
}
