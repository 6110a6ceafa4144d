package rekal.engine;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.ledger.NoteCall;
import rekal.capture.redact.Redactor;
import rekal.engine.notes.DueWork;
import rekal.engine.notes.NoteKeeper;
import rekal.engine.notes.NotePrompt;
import rekal.engine.notes.NoteScope;
import rekal.engine.notes.NoteTask;
import rekal.engine.notes.ReplyCheck;

/** The worst writer for privacy: it copies each statement, each earlier note, and its commits' bodies and comments into a note. */
public record CopyingWriter(EngineRepository repository, Predicate<String> cites) {
    public CopyingWriter(EngineRepository repository) {
        this(repository, _ -> true);
    }

    /** Notes all that is due. Returns the prompts of the calls that were for commits. */
    public String writeAll() {
        List<NoteTask> due = due();
        keep(answer(due));
        return due.stream()
                .filter(task -> !task.changes().isEmpty())
                .map(NotePrompt::of)
                .collect(Collectors.joining());
    }

    public List<NoteTask> due() {
        return repository.read(view -> new DueWork(view, NoteScope.ALL).find());
    }

    public List<NoteCall> keep(List<NoteCall> calls) {
        return new NoteKeeper(repository.open()).keep(calls);
    }

    public List<NoteCall> answer(List<NoteTask> due) {
        Redactor redactor = Redactor.of(repository.open());
        return due.reversed().stream()
                .flatMap(task -> new ReplyCheck(task, redactor, "copier").of(replyTo(task)).call().stream())
                .toList();
    }

    private String replyTo(NoteTask task) {
        List<String> files = task.changes().stream()
                .flatMap(change -> change.files().stream())
                .filter(file -> file.lines().stream().anyMatch(line -> line.hashes().length > 0))
                .map(NoteTask.FileChange::label)
                .toList();
        return Stream.of(
                        IntStream.range(0, task.statements().size())
                                .filter(at ->
                                        cites.test(task.statements().get(at).text()))
                                .mapToObj(at -> note(task.statements().get(at).text(), at + 1, files, List.of())),
                        IntStream.range(0, task.earlier().size())
                                .mapToObj(at -> note(task.earlier().get(at).text(), 1, files, List.of("n" + (at + 1)))),
                        task.changes().stream()
                                .flatMap(CopyingWriter::proseOf)
                                .map(text -> note(text, 1, files, List.of())))
                .flatMap(notes -> notes)
                .collect(Collectors.joining("\n"));
    }

    private static Stream<String> proseOf(NoteTask.Change change) {
        Stream<String> comments = change.files().stream()
                .flatMap(file -> file.lines().stream())
                .map(NoteTask.Line::text)
                .filter(line -> line.startsWith("//"));
        return Stream.concat(change.message().lines().skip(1), comments);
    }

    private static String note(String copied, int statement, List<String> lines, List<String> replaces) {
        return JsonText.write(Json.object(
                "kind",
                "decision",
                "text",
                "noted " + copied,
                "cites",
                List.of(statement),
                "lines",
                lines,
                "replaces",
                replaces));
    }
}
