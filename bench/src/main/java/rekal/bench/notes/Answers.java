package rekal.bench.notes;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.bench.grading.Answer;
import rekal.bench.measure.Driver;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.session.Hashes;

/** Asks a repository the labelled questions, and takes what a reader would get. */
record Answers(Driver driver, List<Json> labels) {
    private static final int SAMPLED_NOTES = 50;
    private static final int MOST_LINES_OF_A_NOTE = 40;
    private static final long SEED = 29;

    List<Answer> toLabels() {
        return labels.stream()
                .map(label -> Answer.of(label.text("type"), questionOf(label), truthOf(label), answerTo(label)))
                .toList();
    }

    private String questionOf(Json label) {
        String target = label.text("target");
        return label.text("type").equals("line") ? target + "\n" + linesOf("HEAD", target) : target;
    }

    private List<String> truthOf(Json label) {
        return label.text("type").equals("branch")
                ? driver.run("git", "log", "--no-merges", "--format=%s", label.text("target"))
                        .output()
                        .lines()
                        .toList()
                : label.get("truth").texts();
    }

    private String answerTo(Json label) {
        String target = label.text("target");
        return switch (label.text("type")) {
            case "line" ->
                json("why", target).get("reasons").items().stream()
                        .findFirst()
                        .map(first -> first.text("text"))
                        .orElse("");
            case "session" ->
                json("digest", target).get("statements").items().stream()
                        .map(line -> "- " + line.text("kind") + ": " + line.text("text"))
                        .collect(Collectors.joining("\n"));
            default -> json("digest", "--markdown", target).text("text");
        };
    }

    /** A seeded sample, each with the statements and the lines that it names. */
    List<Answer> notes() {
        List<Answer> all = new ArrayList<>();
        List<Json> notes =
                new ArrayList<>(json("notes", "--limit", "100000").get("notes").items());
        notes.sort(Comparator.comparingLong(note -> Hashes.text(SEED + note.text("text"))));
        for (Json note : notes.subList(0, Math.min(SAMPLED_NOTES, notes.size()))) {
            List<String> sources = Stream.concat(
                            note.get("cites").items().stream()
                                    .map(cited -> cited.text("role") + ": " + cited.text("text")),
                            note.get("lines").texts().stream()
                                    .map(place -> place + "\n" + linesOf(note.text("commit"), place)))
                    .toList();
            all.add(Answer.of("note", note.text("kind"), sources, note.text("text")));
        }
        return all;
    }

    private String linesOf(String commit, String place) {
        int colon = place.lastIndexOf(':');
        int[] range = Stream.of(place.substring(colon + 1).split("-"))
                .mapToInt(Integer::parseInt)
                .toArray();
        return driver.run("git", "show", commit + ":" + place.substring(0, colon))
                .output()
                .lines()
                .skip(range[0] - 1)
                .limit(Math.min(MOST_LINES_OF_A_NOTE, range[range.length - 1] - range[0] + 1))
                .collect(Collectors.joining("\n"));
    }

    private Json json(String... arguments) {
        return JsonText.parse(driver.rekal(
                        Stream.concat(Stream.of(arguments), Stream.of("--json")).toArray(String[]::new))
                .output());
    }
}
