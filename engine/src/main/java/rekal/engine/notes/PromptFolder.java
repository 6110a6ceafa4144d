package rekal.engine.notes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import rekal.capture.Limit;
import rekal.capture.RekalException;
import rekal.capture.git.Revisions;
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
     * @param refused why some were not read, after the name of each file
     */
    public record Taken(
            int replies,
            int notes,
            List<String> dropped,
            List<String> unusable,
            List<String> unmatched,
            List<String> refused) {}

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
            files.add(new PromptFile(task.name(), task.session().id(), task.commits(), Tokens.of(prompt.length())));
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
        List<String> refused = new ArrayList<>();
        for (String name : List.copyOf(names)) {
            refusalOf(name).ifPresent(reason -> {
                refused.add(reason);
                names.remove(name);
            });
        }
        List<NoteTask> due = names.isEmpty() ? List.of() : new DueWork(view, scope).find();
        Redactor redactor = Redactor.of(view.repository());
        List<NoteCall> calls = new ArrayList<>();
        List<String> dropped = new ArrayList<>();
        List<String> unusable = new ArrayList<>();
        for (NoteTask task : due.reversed()) {
            String name = task.name() + REPLY;
            if (names.contains(name) && !sawWhatIsGone(task)) {
                names.remove(name);
                ReplyCheck.Verdict verdict =
                        new ReplyCheck(task, redactor, WRITER).of(SafeFiles.read(folder.resolve(name)));
                verdict.faults().forEach(fault -> dropped.add(name + ": " + fault));
                verdict.call()
                        .map(call -> hasItsPrompt(task) ? call : call.withUnknownCommits())
                        .ifPresentOrElse(calls::add, () -> unusable.add(name));
            }
        }
        List<NoteCall> kept = calls.isEmpty() ? calls : new NoteKeeper(view.repository()).keep(calls);
        return new Taken(
                kept.size(),
                kept.stream().mapToInt(call -> call.notes().size()).sum(),
                dropped,
                unusable,
                List.copyOf(names),
                refused);
    }

    /** A prompt that is newer than the reply has replaced the one that was answered, which may have had other commits. */
    private boolean hasItsPrompt(NoteTask task) {
        File prompt = folder.resolve(task.name() + PROMPT).toFile();
        return prompt.exists()
                && prompt.lastModified()
                        <= folder.resolve(task.name() + REPLY).toFile().lastModified();
    }

    /** Why a reply is not to be read. Its prompt is read with it. */
    private Optional<String> refusalOf(String reply) {
        String prompt = reply.substring(0, reply.length() - REPLY.length()) + PROMPT;
        return refusalOf(reply, Limit.REPLY)
                .or(() -> Files.exists(folder.resolve(prompt)) ? refusalOf(prompt, Limit.RECORD) : Optional.empty());
    }

    private Optional<String> refusalOf(String name, Limit limit) {
        Path file = folder.resolve(name);
        // A pipe or a device has no size, and may have no end.
        if (!Files.isRegularFile(file)) {
            return Optional.of(name + ": it is not a plain file");
        }
        try {
            limit.check(Files.size(file));
            return Optional.empty();
        } catch (IOException | Limit.Exceeded failure) {
            return Optional.of(name + ": " + RekalException.reason(failure));
        }
    }

    /**
     * A note may have been forgotten since, or a commit dropped, and the reply may retell it. A task's name does not show that, but a
     * prompt that is still there does.
     */
    private boolean sawWhatIsGone(NoteTask task) {
        String prompt = SafeFiles.read(folder.resolve(task.name() + PROMPT));
        List<String> notes = task.earlier().stream().map(StoredNote::text).toList();
        List<String> commits = task.commits().stream().map(Revisions::shorten).toList();
        return !notes.containsAll(NotePrompt.earlierNotesIn(prompt))
                || !commits.containsAll(NotePrompt.commitsIn(prompt));
    }
}
