package rekal.engine.export;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.git.Revisions;
import rekal.capture.ledger.Parquet;
import rekal.capture.ledger.StoredNote;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.ledger.Ulid;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Role;
import rekal.capture.store.SafeFiles;
import rekal.capture.text.Markdown;
import rekal.engine.backup.Archive;
import rekal.engine.core.ReadView;
import rekal.engine.share.CommitTurns;
import rekal.engine.share.SharedSubjects;
import rekal.engine.show.ConversationReader;
import rekal.engine.why.Explainer;
import rekal.search.standing.Standing;
import rekal.search.why.Explanation;
import rekal.search.why.Reason;
import rekal.search.why.WhyRequest;

/** Writes the ledger out as JSON Lines or Parquet, and conversations as Markdown. */
public record Exports(ReadView view) {
    /** Passes the lines of the whole ledger, which {@code import} restores. Captures wait meanwhile. */
    public void jsonLines(Consumer<String> lines) {
        view.ledger(ledger -> {
            Archive.write(ledger, lines);
            return true;
        });
    }

    /**
     * Writes the lines that {@code source} passes on to a file that only its owner can read. A failure leaves an earlier file of that name
     * whole. A link, a pipe or a device is written to as it is.
     */
    public void toFile(Path file, Consumer<Consumer<String>> source) {
        try {
            boolean special = Files.exists(file) && !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS);
            Path aside = special
                    ? file
                    : Files.createTempFile(SafeFiles.createFolder(file.resolveSibling("")), ".rekal-", ".tmp");
            try (PrintWriter writer = new PrintWriter(Files.newBufferedWriter(aside))) {
                source.accept(line -> writer.append(line).append('\n'));
                if (writer.checkError()) {
                    throw new IOException("is the disk full?");
                }
                if (!special) {
                    SafeFiles.move(aside, file);
                }
            } finally {
                if (!special) {
                    Files.deleteIfExists(aside);
                }
            }
        } catch (IOException cause) {
            throw RekalException.cannot("write " + file, cause);
        }
    }

    /** Returns the rows of each table. With no {@code name}, the partition has that of the remote's repository, or of this folder. */
    public Map<String, Long> parquet(Path folder, @Nullable String name) {
        if (name != null && !name.matches("\\w[\\w.-]*")) {
            throw new RekalException("a repository's name may have letters, digits, '.', '-' and '_'.");
        }
        // Two owners may each have a repository of one name.
        String origin = view.repository().settings().remotes().get("origin");
        List<String> place =
                List.of(requireNonNullElse(origin, view.repository().commonDir().toString())
                        .replaceFirst("/*(\\.git)?/*$", "")
                        .split("[/:]"));
        String partition = requireNonNullElse(
                name,
                String.join("-", place.subList(Math.max(0, place.size() - (origin == null ? 1 : 2)), place.size()))
                        .replaceAll("[^\\w.-]", "_")
                        .replaceFirst("^[.-]+(?=.)", ""));
        return view.ledger(ledger -> Parquet.write(ledger, folder, partition));
    }

    /** A session whole, or the turns that led to a commit or a range, redacted again. Empty when there are none. */
    public Optional<String> markdown(String target) {
        if (target.contains("..")
                || new Revisions(view.repository())
                        .commitRatherThanSession(target)
                        .isPresent()) {
            return markdownOfCommits(target);
        }
        return new ConversationReader(view)
                .whole(target)
                .map(found -> section(found.session().title(), found.session(), List.of(), found.labelledTurns()));
    }

    private Optional<String> markdownOfCommits(String target) {
        List<String> sections = new ArrayList<>();
        Set<String> quotable = new HashSet<>();
        CommitTurns.Found found = CommitTurns.behind(target, CommitTurns.Use.PASSING_ON, _ -> true, view);
        for (CommitTurns told : found.sessions()) {
            List<StoredTurn> spoken = told.turns().stream()
                    .filter(turn -> !Redactor.isPlaceholder(turn.content()))
                    .toList();
            sections.add(section(told.title(), told.session(), told.commits(), spoken));
            told.unchanged().forEach(turn -> quotable.add(told.session().id() + "/" + turn));
        }
        if (sections.isEmpty()) {
            return Optional.empty();
        }
        reasons(target, quotable, note -> mayLeave(note, found), new SharedSubjects(view.repository(), found.commits()))
                .ifPresent(sections::addFirst);
        return Optional.of(String.join("\n", sections));
    }

    private static boolean mayLeave(StoredNote note, CommitTurns.Found found) {
        return found.sessions().stream()
                .anyMatch(told -> told.session().id().equals(note.sessionId())
                        && told.allows().test(note));
    }

    /** As {@code why} gives them, but only from the turns that leave as they are stored, and the notes that may go with them. */
    private Optional<String> reasons(
            String target, Set<String> quotable, Predicate<StoredNote> notes, SharedSubjects subjects) {
        Redactor redactor = Redactor.of(view.repository());
        List<Reason> reasons = new Explainer(view)
                .answer(
                        new WhyRequest(target, null, 0),
                        turn -> turn.role() == null || quotable.contains(turn.source() + "/" + turn.index()),
                        notes)
                .reasons();
        return reasons.isEmpty()
                ? Optional.empty()
                : Optional.of(reasons.stream()
                        .map(reason -> "- " + warningOf(subjects.shown(reason.standing()))
                                + Markdown.inline(redactor.redact(reason.text())) + " (" + sourceOf(reason) + ")\n")
                        .collect(Collectors.joining("", "## Why\n\n", "")));
    }

    private static String warningOf(Standing standing) {
        return standing.warning()
                .map(warning -> "**[" + Markdown.inline(warning) + "]** ")
                .orElse("");
    }

    private static String sourceOf(Reason reason) {
        Explanation.Place place = reason.place();
        Role role = reason.role();
        Reason.Note note = reason.note();
        if (place == null) {
            return "the commit's message";
        }
        return (note == null ? requireNonNull(role).label() : Reason.Note.labelOf(note.reworded())) + ", session `"
                + place.shortId() + "`, turn " + place.turn();
    }

    private String section(String title, StoredSession session, List<String> commits, List<StoredTurn> turns) {
        Redactor redactor = Redactor.of(view.repository());
        StringBuilder text = new StringBuilder("## " + Markdown.inline(redactor.redact(title)) + "\n\n"
                + session.source() + " session `" + session.shortId() + "`, "
                + LocalDate.ofInstant(
                        session.startedAt(), view.repository().environment().zone())
                + commits.stream()
                        .map(sha -> ", " + sha.substring(0, Ulid.SHORT_LENGTH))
                        .collect(Collectors.joining()) + "\n");
        for (StoredTurn turn : turns) {
            text.append("\n**" + turn.role().label() + "** (turn " + turn.index()
                    + (turn.abandoned() ? ", rewound" : "") + ")\n\n");
            text.append(Markdown.quotation(redactor.redact(turn.content())));
        }
        return text.toString();
    }
}
