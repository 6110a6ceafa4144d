package rekal.bench.notes;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.json.Json;

/** The recorded verdicts on some answers. An answer that has changed has none, and is set aside for a grader. */
final class Grades {
    private final Map<String, Json> known = Recorded.lines("grades.model-labelled.jsonl").stream()
            .collect(Collectors.toMap(grade -> grade.text("id"), Function.identity()));
    private final SortedMap<String, Answer> ungraded = new TreeMap<>();

    /** The sum of one field over the answers of a type. */
    long sum(List<Answer> answers, String type, String field) {
        return graded(answers, type).mapToLong(grade -> grade.number(field)).sum();
    }

    long count(List<Answer> answers, String type) {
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

    /** In the order of their ids, which mixes those of notes with those of quotes. */
    Collection<Answer> ungraded() {
        return ungraded.values();
    }
}
