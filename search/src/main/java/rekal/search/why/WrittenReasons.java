package rekal.search.why;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.session.Role;
import rekal.capture.session.Titles;
import rekal.index.lucene.Families;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.IndexedTurns;
import rekal.index.lucene.Prompt;
import rekal.search.quote.Candidate;
import rekal.search.quote.Feature;
import rekal.search.quote.FeatureVector;
import rekal.search.quote.Neighbours;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Threshold;
import rekal.search.quote.WeightedTerms;
import rekal.search.statement.Splitter;
import rekal.search.statement.Statement;
import rekal.search.statement.TextTerms;
import rekal.search.statement.TurnRef;

/** Ranks the quotes of a family that wrote the code, by their words and by where their turns stand to its edits. */
final class WrittenReasons {
    private static final int MOST_TURNS_SPLIT = 12;
    private static final int MOST_QUOTES = 64;
    private static final int MOST_QUOTES_OF_A_TURN = 14;
    private static final int MOST_SUBAGENTS = 12;

    /** Quotes are ranked in short pieces, so that a reason can be made of the best ones of its turn. */
    private static final int LONGEST_QUOTE = 250;

    /** A word that more turns have names the task, and so tells nothing of one line. */
    private static final int MOST_TURNS_OF_A_RARE_WORD = 2;

    /**
     * A turn that may hold the reason.
     *
     * @param place where it stands to the edit that suits it best
     * @param picked its options that the person picked
     * @param targets what its words are matched with
     * @param ofTheEdit whether it is in the exchange of the main edit
     */
    private record PlacedTurn(
            StoredSession session,
            StoredTurn turn,
            FeatureVector place,
            Set<String> picked,
            Map<Feature, WeightedTerms> targets,
            boolean ofTheEdit) {}

    private final IndexSnapshot snapshot;
    private final IndexedTurns index;
    private final Splitter splitter;
    private final CodeTerms terms;
    private final CodeWriter writer;
    private final List<PlacedTurn> turns = new ArrayList<>();

    private WrittenReasons(IndexSnapshot snapshot, Splitter splitter, CodeTerms terms, CodeWriter writer) {
        this.snapshot = snapshot;
        this.splitter = splitter;
        this.terms = terms;
        this.writer = writer;
        index = new IndexedTurns(snapshot);
    }

    static List<Candidate<Credit>> of(IndexSnapshot snapshot, Splitter splitter, CodeTerms terms, CodeWriter writer)
            throws IOException {
        WrittenReasons reasons = new WrittenReasons(snapshot, splitter, terms, writer);
        reasons.gather();
        return reasons.rank();
    }

    private void gather() throws IOException {
        long time = writer.anchors().getFirst().time();
        List<StoredTurn> own = index.of(writer.family(), time);
        // To the parent, a subagent's edit follows the last turn before its time.
        List<PlacedTurn> ofTheParent = add(
                writer.family(),
                own,
                writer.anchors().stream()
                        .map(edit -> edit.member() == writer.family() ? edit.turn() : turnAt(own, edit.time()))
                        .toList());
        Map<Integer, List<Integer>> edits = writer.anchors().stream()
                .collect(Collectors.groupingBy(
                        CodeWriter.Anchor::member, Collectors.mapping(CodeWriter.Anchor::turn, Collectors.toList())));
        Families families = snapshot.families();
        List<Integer> subagents = families.group(writer.family()).stream()
                .skip(1)
                .sorted(Comparator.comparingLong(
                        member -> edits.containsKey(member) ? 0 : 1 + Math.abs(families.ended(member) - time)))
                .limit(MOST_SUBAGENTS)
                .toList();
        for (int member : subagents) {
            if (edits.containsKey(member)) {
                add(member, index.of(member, time), requireNonNull(edits.get(member)));
            } else {
                addReport(member, ofTheParent, turnAt(own, families.ended(member)));
            }
        }
        if (!ofTheParent.isEmpty() && ofTheParent.getFirst().turn().role() == Role.PLAN) {
            addPlanning(ofTheParent.getFirst().turn());
        }
    }

    private static int turnAt(List<StoredTurn> turns, long time) {
        return turns.stream()
                .filter(turn -> turn.time() != null && turn.time().toEpochMilli() <= time)
                .mapToInt(StoredTurn::index)
                .max()
                .orElse(0);
    }

    /** Adds the turns of one session, and returns them. {@code edits} are the turns that the edits followed. */
    private List<PlacedTurn> add(int member, List<StoredTurn> all, List<Integer> edits) throws IOException {
        if (all.isEmpty()) {
            return List.of();
        }
        StoredSession session = snapshot.session(member);
        Map<Integer, Boolean> asking = new HashMap<>();
        Predicate<StoredTurn> asks = turn -> asking.computeIfAbsent(
                turn.index(),
                _ -> Quote.ofAll(split(session, turn))
                        .filter(Quote::isInformative)
                        .isPresent());
        List<EditPlace> places =
                edits.stream().map(edit -> new EditPlace(all, edit, asks)).toList();
        Map<Feature, WeightedTerms> withTask = terms.withTask(places.getFirst().task());
        List<PlacedTurn> added = new ArrayList<>();
        for (int at = 0; at < all.size(); at++) {
            int number = at;
            EditPlace nearest = Collections.max(
                    places, Comparator.comparingDouble(place -> Ranker.WHY.score(place.features(number))));
            if (nearest.isLive(at)) {
                // The turn that names the task would match it by definition.
                added.add(new PlacedTurn(
                        session,
                        all.get(at),
                        nearest.features(at),
                        nearest.pickedFrom(at),
                        places.getFirst().namesTheTask(at) ? terms.parts() : withTask,
                        member == writer.anchors().getFirst().member()
                                && places.getFirst().belongsToTheEdit(at)));
            }
        }
        turns.addAll(added);
        return added;
    }

    /** A subagent's last turn is its report. It takes the place of the parent's first answer after it. */
    private void addReport(int member, List<PlacedTurn> ofTheParent, int meanwhile) throws IOException {
        List<StoredTurn> own = index.of(member, snapshot.families().ended(member));
        Optional<PlacedTurn> answer = ofTheParent.stream()
                .filter(parent ->
                        parent.turn().index() >= meanwhile && parent.turn().role() == Role.ASSISTANT)
                .findFirst();
        if (!own.isEmpty() && answer.isPresent()) {
            turns.add(new PlacedTurn(
                    snapshot.session(member),
                    own.getLast(),
                    answer.get().place(),
                    answer.get().picked(),
                    answer.get().targets(),
                    false));
        }
    }

    /** An agent may clear its context before it carries out a plan. Then the talk that led to the plan is in another session. */
    private void addPlanning(StoredTurn plan) throws IOException {
        Optional<Prompt> prompt = index.promptsOf(writer.family()).stream()
                .filter(each -> each.turn() == plan.index())
                .findFirst();
        if (prompt.isEmpty()) {
            return;
        }
        for (IndexedTurns.TurnOf same : index.copiesOf(writer.family(), prompt.get())) {
            if (same.time() <= prompt.get().time() && snapshot.families().root(same.session()) != writer.family()) {
                add(same.session(), index.of(same.session(), same.time()), List.of(same.turn()));
            }
        }
    }

    /** Splits only the best turns. */
    private List<Candidate<Credit>> rank() {
        List<Set<String>> words = turns.stream()
                .map(turn -> TextTerms.of(Titles.cut(turn.turn().content(), Splitter.MOST_CHARACTERS)))
                .toList();
        Set<String> rare = rareWords(words);
        return IntStream.range(0, turns.size())
                .mapToObj(at ->
                        Map.entry(turns.get(at), Ranker.WHY.score(featuresOf(turns.get(at), words.get(at), rare))))
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .limit(MOST_TURNS_SPLIT)
                .flatMap(best -> quotesOf(best.getKey(), rare)
                        .sorted(Candidate.bestFirst())
                        .limit(MOST_QUOTES_OF_A_TURN))
                .sorted(Candidate.bestFirst())
                .limit(MOST_QUOTES)
                .toList();
    }

    /** The terms of the code that are rare both in the index and among these turns. */
    private Set<String> rareWords(List<Set<String>> ofEachTurn) {
        return terms.part(Feature.CODE).weights().entrySet().stream()
                .filter(term -> term.getValue() >= Ranker.WHY.threshold(Threshold.RARE))
                .map(Map.Entry::getKey)
                .filter(term -> ofEachTurn.stream()
                                .filter(words -> words.contains(term))
                                .count()
                        <= MOST_TURNS_OF_A_RARE_WORD)
                .collect(Collectors.toSet());
    }

    private static FeatureVector featuresOf(PlacedTurn turn, Set<String> words, Set<String> rare) {
        return turn.place().matching(turn.targets(), words).with(Feature.RARE_WORD, TextTerms.shared(rare, words) > 0);
    }

    /** After "do b", no quote has another option. */
    private Stream<Candidate<Credit>> quotesOf(PlacedTurn turn, Set<String> rare) {
        List<Statement> statements = split(turn.session(), turn.turn());
        Predicate<Statement> isPicked =
                statement -> !turn.picked().isEmpty() && turn.picked().contains(statement.option());
        boolean anyPicked = statements.stream().anyMatch(isPicked);
        Credit credit = new Credit(
                Reason.Kind.WRITTEN, turn.session().author(), writer.commit(), writer.earlier(), turn.ofTheEdit());
        Map<List<Statement>, Double> paragraphs = new HashMap<>();
        return Neighbours.quotes(statements, Neighbours.Reach.NEEDED, LONGEST_QUOTE).stream()
                .filter(quote -> !anyPicked
                        || quote.statements().stream()
                                .allMatch(isPicked.or(
                                        statement -> statement.option().isEmpty())))
                .filter(Quote::isInformative)
                .map(quote -> {
                    Quote blocks = Neighbours.blocksOf(quote);
                    double paragraph = paragraphs.computeIfAbsent(
                            blocks.statements(), _ -> terms.inTheFile().match(blocks.terms()));
                    return Ranker.WHY.rank(
                            quote,
                            featuresOf(turn, quote.terms(), rare)
                                    .with(Feature.PARAGRAPH, paragraph)
                                    .with(Feature.PICKED_OPTION, isPicked.test(quote.first())),
                            credit);
                });
    }

    private List<Statement> split(StoredSession session, StoredTurn turn) {
        return splitter.split(TurnRef.of(session.id(), turn), turn.content());
    }
}
