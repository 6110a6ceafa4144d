package rekal.engine.share;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.exchange.Archive;
import rekal.capture.git.Repository;
import rekal.capture.ledger.Fact;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.Parquet;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.ledger.Table;
import rekal.capture.ledger.Ulid;
import rekal.capture.redact.Redactor;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.capture.text.Markdown;
import rekal.engine.recall.Conversation;
import rekal.engine.recall.DigestScope;
import rekal.engine.recall.ShowRequest;
import rekal.engine.recall.Stories;

/** The ways out for the data. */
public record Exports(Repository repository, Function<Progress, Stories> stories) {
    /** Passes the lines of the whole ledger, which {@code import} restores. Captures wait meanwhile. */
    public void jsonLines(Consumer<String> lines) {
        Store store = Store.of(repository);
        try (FileMutex.Held _ = store.lock().shared();
                Ledger ledger = Ledger.forReading(store)) {
            Archive.write(ledger, lines);
        }
    }

    /** Returns the rows of each table. With no {@code name}, the partition has that of the remote's repository, or of this folder. */
    public Map<String, Long> parquet(Path folder, @Nullable String name) {
        if (name != null && !name.matches("\\w[\\w.-]*")) {
            throw new RekalException("a repository's name may have letters, digits, '.', '-' and '_'.");
        }
        // Two owners may each have a repository of one name.
        String origin = repository.settings().remotes().get("origin");
        List<String> place =
                List.of(requireNonNullElse(origin, repository.commonDir().toString())
                        .replaceFirst("/*(\\.git)?/*$", "")
                        .split("[/:]"));
        String partition = requireNonNullElse(
                name,
                String.join("-", place.subList(Math.max(0, place.size() - (origin == null ? 1 : 2)), place.size()))
                        .replaceAll("[^\\w.-]", "_")
                        .replaceFirst("^[.-]+(?=.)", ""));
        return Ledger.read(Store.of(repository), ledger -> Parquet.write(ledger, folder, partition));
    }

    /** A session whole, or the turns that led to a commit or a range, redacted again. Empty when there are none. */
    public Optional<String> markdown(String target, Progress progress) {
        Store store = Store.of(repository);
        List<String> sections;
        if (target.contains("..") || DigestScope.commitNamed(repository, target).isPresent()) {
            Stories told = stories.apply(progress);
            List<Stories.Family> families = told.familiesOf(told.named(target));
            sections = Ledger.read(store, ledger -> {
                Gate gate = Gate.open(repository, ledger, true);
                return families.stream()
                        .flatMap(family -> section(gate, family, told.of(family, ledger)).stream())
                        .toList();
            });
        } else {
            sections = Ledger.read(store, ledger -> Conversation.read(ledger, ShowRequest.whole(target)))
                    .map(found -> section(found.session().title(), found.session(), List.of(), found.turns()))
                    .stream()
                    .toList();
        }
        return sections.isEmpty() ? Optional.empty() : Optional.of(String.join("\n", sections));
    }

    /** Empty if none of the session's own turns may leave. */
    private Optional<String> section(Gate gate, Stories.Family family, Stories.Story story) {
        Set<Long> passing = gate.passing(family, story, _ -> false);
        String title = "";
        Map<Integer, String> words = new HashMap<>();
        for (Fact fact : gate.part(family.root().id(), passing::contains, passing::contains)) {
            if (fact.table() == Table.TITLE_RECORDS) {
                title = fact.text("title");
            } else if (fact.table() == Table.TURN_RECORDS) {
                words.put((int) fact.number("turn_index"), fact.text("content"));
            }
        }
        List<StoredTurn> turns = story.reasoning().turns().stream()
                .filter(turn -> words.containsKey(turn.index()))
                .map(turn -> new StoredTurn(
                        turn.index(), turn.role(), words.getOrDefault(turn.index(), ""), turn.time(), turn.abandoned()))
                .toList();
        return turns.isEmpty() ? Optional.empty() : Optional.of(section(title, family.root(), family.commits(), turns));
    }

    private String section(String title, StoredSession session, List<String> commits, List<StoredTurn> turns) {
        Redactor redactor = Redactor.forLeaving(repository);
        StringBuilder text = new StringBuilder("## " + Markdown.inline(redactor.redact(title)) + "\n\n"
                + session.source() + " session `" + session.shortId() + "`, "
                + LocalDate.ofInstant(
                        session.startedAt(), repository.environment().zone())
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
