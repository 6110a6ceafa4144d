package rekal.engine.digest;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.History;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.ledger.StoredSession;
import rekal.capture.session.Role;
import rekal.engine.core.ReadView;
import rekal.engine.search.Searcher;
import rekal.index.link.Links;
import rekal.index.lucene.IndexSnapshot;
import rekal.search.Filters;
import rekal.search.Mode;
import rekal.search.Provenance;
import rekal.search.SearchRequest;
import rekal.search.SearchResult;
import rekal.search.SessionFilter;
import rekal.search.digest.DigestRequest;
import rekal.search.digest.FileFocus;
import rekal.search.digest.TopicFocus;
import rekal.search.digest.TurnRange;
import rekal.search.query.PathPattern;
import rekal.search.why.Declarations;

/** The sessions that pass a digest's filters and topic, and for each the steps that cut it down to the turns that do. */
final class Narrowing {
    private static final int MOST_FILES_READ = 20;
    private static final int MOST_FILES_SEARCHED = 1000;

    /** A shorter word in camel case may be a product, such as PostgreSQL. */
    private static final Pattern LONG_WORD = Pattern.compile("\\w{11,}+");

    /** A name in camel case or with an underscore, which prose would not have by chance. */
    private static final Pattern IDENTIFIER = Pattern.compile("\\p{Ll}\\p{Lu}|\\w_\\w");

    private final ReadView view;
    private final Filters filters;
    private final Map<Integer, StoredSession> sessions = new LinkedHashMap<>();
    private final Map<Integer, UnaryOperator<TurnRange>> byFile = new HashMap<>();
    private Map<Integer, TopicFocus> byTopic = Map.of();

    private Narrowing(ReadView view, Filters filters) {
        this.view = view;
        this.filters = filters;
    }

    /** {@code notes} is told what a search for the topic had to do without. */
    static Narrowing of(ReadView view, DigestRequest request, Consumer<String> notes) {
        Filters filters = request.filters();
        Optional<SearchResult> found =
                Optional.ofNullable(request.about()).map(topic -> search(view, topic, request, notes));
        Provenance provenance = view.allLinks();
        return view.index((snapshot, _) -> {
            Narrowing narrowing = new Narrowing(view, filters);
            found.ifPresent(result -> narrowing.byTopic = TopicFocus.of(result, snapshot, request.target() == null));
            for (int number : found.isPresent()
                    ? narrowing.byTopic.keySet()
                    : new SessionFilter(snapshot, provenance).passing(filters)) {
                narrowing.sessions.put(number, snapshot.session(number));
            }
            if (filters.file() != null) {
                narrowing.focusOnFiles(new PathPattern(filters.file()), request, snapshot, provenance.links());
            }
            return narrowing;
        });
    }

    Collection<StoredSession> sessions() {
        return sessions.values();
    }

    boolean passes(StoredSession session) {
        return sessions.containsKey(session.number());
    }

    /** Leaves out the ranges of which nothing is left. */
    List<TurnRange> applyTo(List<TurnRange> whole) {
        return whole.parallelStream()
                .map(this::narrowed)
                .filter(range -> !range.turns().isEmpty() || !range.notes().isEmpty())
                .toList();
    }

    private TurnRange narrowed(TurnRange whole) {
        StoredSession session = whole.session();
        TurnRange range =
                byFile.getOrDefault(session.number(), UnaryOperator.identity()).apply(whole);
        TopicFocus topic = byTopic.get(session.number());
        return (topic == null ? range : topic.narrow(range))
                .keeping(turn -> passes(turn.time(), turn.role(), session))
                .keepingNotes(note ->
                        note.sources().stream().anyMatch(source -> passes(source.time(), source.role(), session)));
    }

    private boolean passes(@Nullable Instant time, Role role, StoredSession session) {
        return filters.includes(requireNonNullElse(time, session.startedAt()))
                && (filters.role() == null || filters.role() == role);
    }

    private static SearchResult search(ReadView view, String topic, DigestRequest request, Consumer<String> notes) {
        // With a target, the best sessions of the whole history may all lie outside it.
        int limit = TopicFocus.MOST_SESSIONS * (request.target() == null ? 1 : 10);
        SearchResult result =
                new Searcher(view).search(new SearchRequest(topic, Mode.HYBRID, limit, request.filters()));
        result.notes().stream().filter(note -> !view.notes().contains(note)).forEach(notes);
        if (result.weak()) {
            notes.accept("no session matches '" + topic + "' well.");
        }
        return result;
    }

    /** Without a target, a name is gone if neither the files nor those that were edited with them have it at HEAD. */
    private void focusOnFiles(PathPattern wanted, DigestRequest request, IndexSnapshot snapshot, Links links)
            throws IOException {
        Set<String> paths = new TreeSet<>();
        Set<String> names = new HashSet<>();
        Set<String> edited = new TreeSet<>();
        Set<String> present = new HashSet<>();
        FileFocus focus = new FileFocus(
                paths::contains,
                names,
                word -> !present.isEmpty()
                        && LONG_WORD.matcher(word).matches()
                        && IDENTIFIER.matcher(word).find()
                        && !present.contains(word),
                request.has(DigestRequest.Option.OPEN));
        for (int number : sessions.keySet()) {
            List<CodeChanges.Edit> own = snapshot.work(number).edits();
            List<CodeChanges.Edit> delegated = new ArrayList<>();
            for (int member : snapshot.families().group(number)) {
                delegated.addAll(
                        member == number ? List.of() : snapshot.work(member).edits());
            }
            // A file that is gone counts if a wanted file has its lines now.
            List<String> touched = Stream.concat(own.stream(), delegated.stream())
                    .filter(CodeChanges.Edit::isInRepository)
                    .map(CodeChanges.Edit::path)
                    .distinct()
                    .toList();
            edited.addAll(touched);
            touched.stream()
                    .filter(path -> wanted.test(path)
                            || (links.homesOf(path).stream().anyMatch(wanted)
                                    && Files.notExists(view.repository().root().resolve(path))))
                    .forEach(paths::add);
            byFile.put(number, range -> focus.narrow(range, own, delegated));
        }
        paths.forEach(path -> names.add(path.substring(path.lastIndexOf('/') + 1)));
        paths.stream()
                .filter(wanted)
                .limit(MOST_FILES_READ)
                .flatMap(this::linesOf)
                .map(Declarations::blockIn)
                .flatMap(Optional::stream)
                .filter(IDENTIFIER.asPredicate())
                .forEach(names::add);
        if (request.target() == null && edited.size() <= MOST_FILES_SEARCHED) {
            List<String> homes = edited.stream()
                    .flatMap(path -> links.homesOf(path).stream())
                    .distinct()
                    .toList();
            new History(view.repository())
                    .files(
                            "HEAD",
                            homes,
                            (_, text) -> LONG_WORD.matcher(text).results().forEach(word -> present.add(word.group())));
        }
    }

    private Stream<String> linesOf(String path) {
        return path.startsWith("/") || path.startsWith("~")
                ? Stream.empty()
                : view.repository().git().run("cat-file", "blob", "HEAD:" + path).lines().stream();
    }
}
