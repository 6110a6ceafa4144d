package rekal.engine.digest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.Limit;
import rekal.capture.RekalException;
import rekal.capture.git.History;
import rekal.capture.git.Revisions;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.ledger.Sessions;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.engine.core.ReadView;
import rekal.engine.search.Searcher;
import rekal.engine.share.CommitTurns;
import rekal.engine.show.ConversationReader;
import rekal.index.link.LinkedCommit;
import rekal.index.link.Links;
import rekal.index.lucene.Idf;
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
import rekal.search.query.SpellingCorrection;
import rekal.search.reason.Topic;
import rekal.search.why.Declarations;

/** Finds the turns that a digest stands for. */
record TurnRangeFinder(ReadView view, DigestRequest request) {
    /** A topic is told from at most so many sessions, and from none that matches much worse than the best. */
    private static final int SESSIONS_OF_A_TOPIC = 12;

    private static final double NEAR_THE_BEST = 0.7;
    private static final int MOST_FILES_READ = 20;

    /** A declared name counts as the file's own if prose would not have it by chance. */
    private static final Pattern IDENTIFIER = Pattern.compile("\\p{Ll}\\p{Lu}|\\w_\\w");

    /** With no stretch, the last note says why. */
    record Found(List<TurnRange> stretches, List<String> notes, boolean throughTheGate) {}

    Found find() {
        List<String> notes = new ArrayList<>();
        String target =
                request.target() != null ? request.target() : request.filters().commit();
        if (target == null) {
            Map<Integer, Narrowing> passing = passing(notes);
            return ofSessions(narrowed(read(passing.values()), Optional.of(passing)), this::nothingPasses, notes);
        }
        Optional<Map<Integer, Narrowing>> passing =
                request.about() == null && request.filters().equals(Filters.NONE)
                        ? Optional.empty()
                        : Optional.of(passing(notes));
        Supplier<String> absence = () -> passing.isEmpty()
                ? "no recorded session for '" + target + "'. 'rekal search' lists the newest."
                : nothingPasses();
        if (target.contains("..")
                || new Revisions(view.repository()).commitRatherThanSession(target).isPresent()) {
            return ofCommits(target, passing, absence, notes);
        }
        List<TurnRange> whole = new ConversationReader(view)
                        .whole(target)
                        .filter(found -> passes(found.session(), passing))
                        .map(found -> TurnRange.of(found.session(), found.turns()))
                        .stream()
                        .toList();
        return ofSessions(narrowed(whole, passing), absence, notes);
    }

    private Found ofSessions(List<TurnRange> stretches, Supplier<String> absence, List<String> notes) {
        if (stretches.isEmpty()) {
            notes.add(absence.get());
        }
        return new Found(
                weighed(stretches, commit -> request.filters().includes(Instant.ofEpochMilli(commit.authored()))),
                notes,
                false);
    }

    /** {@code passing} is empty where nothing narrows the target. */
    private static boolean passes(StoredSession session, Optional<Map<Integer, Narrowing>> passing) {
        return passing.map(found -> found.containsKey(session.number())).orElse(true);
    }

    private static List<TurnRange> narrowed(List<TurnRange> whole, Optional<Map<Integer, Narrowing>> passing) {
        if (passing.isEmpty()) {
            return whole;
        }
        return whole.parallelStream()
                .map(stretch -> requireNonNull(
                                passing.get().get(stretch.session().number()))
                        .apply(stretch))
                .filter(stretch -> !stretch.turns().isEmpty())
                .toList();
    }

    private List<TurnRange> weighed(List<TurnRange> stretches, Predicate<LinkedCommit> inQuestion) {
        return stretches.size() < 2 || request.has(DigestRequest.Option.CORRECTIONS)
                ? stretches
                : new WorkLookup(view).weigh(stretches, inQuestion);
    }

    /** A session that passes the filters, and what cuts it down to the turns that do. */
    private record Narrowing(StoredSession session, List<UnaryOperator<TurnRange>> steps) {
        TurnRange apply(TurnRange stretch) {
            TurnRange narrowed = stretch;
            for (UnaryOperator<TurnRange> step : steps) {
                narrowed = step.apply(narrowed);
            }
            return narrowed;
        }
    }

    private Map<Integer, Narrowing> passing(List<String> notes) {
        Filters filters = request.filters();
        Optional<SearchResult> found = Optional.ofNullable(request.about()).map(about -> search(about, notes));
        Provenance provenance = view.allLinks();
        return view.index((snapshot, _) -> {
            Map<Integer, Narrowing> passing = new LinkedHashMap<>();
            Map<Integer, TopicFocus> topics =
                    found.map(result -> topics(result, snapshot)).orElse(Map.of());
            for (int number :
                    found.isPresent() ? topics.keySet() : new SessionFilter(snapshot, provenance).passing(filters)) {
                passing.put(number, new Narrowing(snapshot.session(number), new ArrayList<>()));
            }
            if (filters.file() != null) {
                narrowToFile(filters.file(), passing.values(), snapshot, provenance.links());
            }
            topics.forEach((number, topic) ->
                    requireNonNull(passing.get(number)).steps().add(topic::narrow));
            passing.values()
                    .forEach(narrowing -> narrowing
                            .steps()
                            .add(stretch -> stretch.keeping(turn -> accepts(stretch.session(), turn))));
            return passing;
        });
    }

    private boolean accepts(StoredSession session, StoredTurn turn) {
        return request.filters().includes(requireNonNullElse(turn.time(), session.startedAt()))
                && (request.filters().role() == null || request.filters().role() == turn.role());
    }

    private SearchResult search(String about, List<String> notes) {
        // With a target, the best sessions of the whole history may all lie outside it.
        SearchResult result = new Searcher(view)
                .search(
                        new SearchRequest(
                                about,
                                Mode.HYBRID,
                                request.target() == null ? SESSIONS_OF_A_TOPIC : 10 * SESSIONS_OF_A_TOPIC,
                                request.filters()));
        notes.addAll(result.notes());
        if (result.weak()) {
            notes.add("no session matches '" + about + "' well.");
        }
        return result;
    }

    private Map<Integer, TopicFocus> topics(SearchResult result, IndexSnapshot snapshot) {
        String words = result.query();
        for (SpellingCorrection correction : result.corrections()) {
            words = correction.applied() ? words.replace(correction.typed(), correction.meant()) : words;
        }
        Topic topic = Topic.of(Topic.termsOf(words), new Idf(snapshot));
        Map<Integer, TopicFocus> topics = new LinkedHashMap<>();
        result.hits().stream()
                .filter(hit -> request.target() != null
                        || hit.score()
                                >= NEAR_THE_BEST * result.hits().getFirst().score())
                .forEach(hit -> topics.put(
                        hit.session().number(),
                        new TopicFocus(
                                topic,
                                result.weak() || topics.size() >= SESSIONS_OF_A_TOPIC
                                        ? Set.of()
                                        : hit.passages().stream()
                                                .filter(passage -> passage.sessionId()
                                                        .equals(hit.session().id()))
                                                .map(SearchResult.Excerpt::turn)
                                                .collect(Collectors.toSet()))));
        return topics;
    }

    private void narrowToFile(String pattern, Collection<Narrowing> sessions, IndexSnapshot snapshot, Links links)
            throws IOException {
        PathPattern wanted = new PathPattern(pattern);
        Set<String> paths = new TreeSet<>();
        Set<String> names = new HashSet<>();
        FileFocus focus = new FileFocus(paths::contains, names);
        for (Narrowing narrowing : sessions) {
            List<CodeChanges.Edit> own =
                    snapshot.work(narrowing.session().number()).edits();
            List<CodeChanges.Edit> delegated = new ArrayList<>();
            for (int member : snapshot.families().group(narrowing.session().number())) {
                delegated.addAll(
                        member == narrowing.session().number()
                                ? List.of()
                                : snapshot.work(member).edits());
            }
            // A file that is gone counts for those that have its lines now.
            Stream.concat(own.stream(), delegated.stream())
                    .map(CodeChanges.Edit::path)
                    .distinct()
                    .filter(path -> wanted.test(path)
                            || (links.homesOf(path).stream().anyMatch(wanted)
                                    && Files.notExists(view.repository().root().resolve(path))))
                    .forEach(paths::add);
            narrowing.steps().add(stretch -> focus.narrow(stretch, own, delegated));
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
    }

    private Stream<String> linesOf(String path) {
        return path.startsWith("/") || path.startsWith("~")
                ? Stream.empty()
                : view.repository().git().run("cat-file", "blob", "HEAD:" + path).lines().stream();
    }

    private List<TurnRange> read(Collection<Narrowing> passing) {
        List<StoredSession> sessions = passing.stream().map(Narrowing::session).toList();
        if (sessions.stream().mapToLong(StoredSession::turnCount).sum() > Limit.DIGEST.most()) {
            throw new RekalException("these sessions are past the limit of " + Limit.DIGEST.description()
                    + ". Narrow them, as with --since.");
        }
        Map<String, List<StoredTurn>> turns = sessions.isEmpty()
                ? Map.of()
                : view.ledger(ledger -> new Sessions(ledger)
                                .turns(sessions.stream().collect(Collectors.toMap(StoredSession::id, _ -> 0))));
        return sessions.stream()
                .map(session -> TurnRange.of(session, turns.getOrDefault(session.id(), List.of())))
                .toList();
    }

    private Found ofCommits(
            String target, Optional<Map<Integer, Narrowing>> passing, Supplier<String> absence, List<String> notes) {
        if (target.contains("..") && new History(view.repository()).range(target).isEmpty()) {
            throw new RekalException("'" + target + "' is not a range of this repository's commits. Try main..topic.");
        }
        boolean leaves = request.has(DigestRequest.Option.MARKDOWN) || request.has(DigestRequest.Option.WRITE);
        CommitTurns.Found found = CommitTurns.behind(
                target,
                leaves ? CommitTurns.Use.PASSING_ON : CommitTurns.Use.READING,
                session -> passes(session, passing),
                view);
        if (found.commits().isEmpty()) {
            notes.add("the range '" + target
                    + "' has no commits. For a branch that is merged already, give its merge commit.");
        } else if (found.sessions().isEmpty()
                && found.commits().size() > 1
                && request.filters().equals(Filters.NONE)
                && request.about() == null) {
            notes.add(
                    "no recorded session made any of the " + found.commits().size() + " commits of '" + target + "'.");
        }
        List<TurnRange> stretches = narrowed(
                found.sessions().stream()
                        .map(told -> TurnRange.of(told.session(), told.title(), told.turns()))
                        .toList(),
                passing);
        if (stretches.isEmpty() && notes.isEmpty()) {
            notes.add(absence.get());
        }
        Set<String> commits = Set.copyOf(found.commits());
        return new Found(weighed(stretches, commit -> commits.contains(commit.sha())), notes, true);
    }

    private String nothingPasses() {
        Filters filters = request.filters();
        List<SearchResult.Hit> newest = new Searcher(view)
                .search(new SearchRequest("", Mode.KEYWORD, 1, Filters.NONE))
                .hits();
        if (newest.isEmpty()) {
            return "nothing has been captured here yet. Work with a coding agent in this repository, then commit.";
        }
        return request.target() == null
                        && request.about() == null
                        && filters.equals(Filters.NONE.between(filters.since(), filters.until()))
                ? "no sessions then; the newest is of "
                        + LocalDate.ofInstant(
                                newest.getFirst().session().endedAt(),
                                view.repository().environment().zone()) + "."
                : "no recorded turn fits all that was asked for. Try fewer filters, or other words.";
    }
}
