package rekal.bench.grading;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.bench.measure.ResultTable;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;

/** The recorded verdicts on some answers. An answer that has changed has none, and is set aside for a grader. */
public final class Grades {
    private final Map<String, Json> known;
    private final SortedMap<String, Answer> ungraded = new TreeMap<>();

    /** Of two grades of one answer, the first counts. */
    public Grades(List<Json> grades) {
        known = grades.stream()
                .collect(Collectors.toMap(grade -> grade.text("id"), Function.identity(), (first, _) -> first));
    }

    /** The sum of one field over the answers of a type. */
    public long sum(List<Answer> answers, String type, String field) {
        return graded(answers, type).mapToLong(grade -> grade.number(field)).sum();
    }

    public long count(List<Answer> answers, String type) {
        return graded(answers, type).count();
    }

    private Stream<Json> graded(List<Answer> answers, String type) {
        answers.stream()
                .filter(answer -> !known.containsKey(answer.id()))
                .forEach(answer -> ungraded.put(answer.id(), answer));
        return answers.stream()
                .filter(answer -> answer.type().equals(type))
                .flatMap(answer -> Stream.ofNullable(known.get(answer.id())));
    }

    /** Writes them to a folder in the order of their ids, which mixes those of notes with those of quotes. */
    public void reportUngraded(ResultTable report, Path folder) {
        report.limit("answers with no grade, which are in ungraded.jsonl", ungraded.size(), "", 0);
        SafeFiles.replace(
                folder.resolve("ungraded.jsonl"),
                ungraded.values().stream()
                        .map(answer -> JsonText.write(answer) + "\n")
                        .collect(Collectors.joining()));
    }
}
