package rekal.engine.notes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import rekal.capture.RekalException;
import rekal.capture.ledger.NoteCall;
import rekal.capture.ledger.StoredNote;
import rekal.capture.redact.Redactor;
import rekal.capture.store.SafeFiles;
import rekal.capture.text.Tokens;
import rekal.engine.core.ReadView;

/** Writes notes in two steps, through a folder: {@code NAME.prompt} goes out, and {@code NAME.reply} comes in. */
public record PromptFolder(ReadView view, Path folder) {
    private static final String PROMPT = ".prompt";
    private static final String REPLY = ".reply";

    /** What the ledger calls the writer of these replies. */
    private static final String WRITER = "replies";

    /** The prompts that were written, and their length together. */
    public record Written(List<PromptFile> prompts, long tokens) {}

    /** A prompt, and the work that it is about. */
    public record PromptFile(String name, String sessionId, List<String> commits, int tokens) {}

    /**
     * What became of the replies.
     *
     * @param dropped why each note was dropped, after the name of its reply
     * @param unusable the names of the replies with no sound note, whose work is still due
     * @param unmatched the names of those that answer no work that is due
     */
    public record Taken(int replies, int notes, List<String> dropped, List<String> unusable, List<String> unmatched) {}

    /** Only their owner can read the files. */
    public Written write(NoteScope scope) {
        List<NoteTask> due = new DueWork(view, scope).find();
        SafeFiles.createFolder(folder);
        List<PromptFile> files = new ArrayList<>();
        for (NoteTask task : due) {
            String prompt = NotePrompt.of(task);
            SafeFiles.replace(
                    folder.resolve(task.name() + PROMPT),
                    prompt.getBytes(UTF_8),
                    PosixFilePermissions.fromString("rw-------"));
            List<String> commits =
                    task.changes().stream().map(NoteTask.Change::commit).toList();
            files.add(new PromptFile(task.name(), task.session().id(), commits, Tokens.of(prompt.length())));
        }
        return new Written(files, files.stream().mapToLong(PromptFile::tokens).sum());
    }

    public Taken read(NoteScope scope) {
        if (!Files.isDirectory(folder)) {
            throw new RekalException(folder + " is no folder. Give the one with the " + REPLY + " files.");
        }
        SortedSet<String> names = SafeFiles.list(folder).stream()
                .map(file -> file.getFileName().toString())
                .filter(name -> name.endsWith(REPLY))
                .collect(Collectors.toCollection(TreeSet::new));
        if (names.isEmpty()) {
            throw new RekalException(folder + " has no file NAME" + REPLY + ". Save the answer to each NAME" + PROMPT
                    + " under that name.");
        }
        Redactor redactor = Redactor.of(view.repository());
        List<NoteCall> calls = new ArrayList<>();
        List<String> dropped = new ArrayList<>();
        List<String> unusable = new ArrayList<>();
        for (NoteTask task : new DueWork(view, scope).find().reversed()) {
            String name = task.name() + REPLY;
            if (names.contains(name) && !sawANoteThatIsGone(task)) {
                names.remove(name);
                ReplyCheck.Verdict verdict =
                        new ReplyCheck(task, redactor, WRITER).of(SafeFiles.read(folder.resolve(name)));
                verdict.faults().forEach(fault -> dropped.add(name + ": " + fault));
                verdict.call().ifPresentOrElse(calls::add, () -> unusable.add(name));
            }
        }
        List<NoteCall> kept = calls.isEmpty() ? calls : new NoteKeeper(view.repository()).keep(calls);
        return new Taken(
                kept.size(),
                kept.stream().mapToInt(call -> call.notes().size()).sum(),
                dropped,
                unusable,
                List.copyOf(names));
    }

    /** It may have been forgotten, and the reply may retell it. A task's name does not show that, but a prompt that is still there does. */
    private boolean sawANoteThatIsGone(NoteTask task) {
        return !task.earlier().stream()
                .map(StoredNote::text)
                .toList()
                .containsAll(NotePrompt.earlierNotesIn(SafeFiles.read(folder.resolve(task.name() + PROMPT))));
    }
}
