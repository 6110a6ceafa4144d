package rekal.search.why;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.session.Role;
import rekal.capture.session.Titles;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.IndexedTurns;
import rekal.search.reason.Extract;
import rekal.search.reason.Extracts;
import rekal.search.reason.Scorer;
import rekal.search.reason.Topic;
import rekal.search.reason.Wording;

/** Weighs the statements of a family that wrote the code, by their words and by where they stand to its edits. */
final class WrittenReasons {
    private static final int TURNS_CUT = 12;
    private static final int EXTRACTS_READ = 64;
    private static final int EXTRACTS_OF_A_TURN = 14;
    private static final int MOST_SUBAGENTS = 12;
    private static final double CHOSEN_WORTH = 1.5;
    /** What a subagent that made none of the edits reported, beside what its parent said at that time. */
    private static final double REPORT_COST = 0.5;
    /** What was said in the session that made a plan, beside the plan. */
    private static final double PLANNING_COST = 1.5;

    private record Placed(EditPlace place, double cost) {}

    /** A turn, with what it is worth beside the nearest edit. */
    record Spoken(
            StoredSession session,
            StoredTurn turn,
            Set<String> terms,
            EditPlace place,
            int at,
            double worth,
            Scorer scorer) {}

    private record Cut(Spoken spoken, Extracts whole, Extract extract, double worth) {}

    private final IndexSnapshot snapshot;
    private final IndexedTurns index;
    private final CodeTopics topics;
    private final CodeWriter writer;
    private final List<Spoken> spoken = new ArrayList<>();

    private WrittenReasons(IndexSnapshot snapshot, CodeTopics topics, CodeWriter writer) {
        this.snapshot = snapshot;
        this.topics = topics;
        this.writer = writer;
        index = new IndexedTurns(snapshot);
    }

    static List<Weighed> of(IndexSnapshot snapshot, CodeTopics topics, CodeWriter writer) throws IOException {
        WrittenReasons reasons = new WrittenReasons(snapshot, topics, writer);
        reasons.gather();
        return reasons.weigh();
    }

    private void gather() throws IOException {
        long time = writer.anchors().getFirst().time();
        List<StoredTurn> own = index.of(writer.family(), time);
        List<Spoken> parents = add(
                writer.family(),
                own,
                writer.anchors().stream()
                        .map(anchor -> anchor.member() == writer.family()
                                ? anchor
                                : new Anchor(writer.family(), turnAt(own, anchor.time()), anchor.time(), anchor.cost()))
                        .toList());
        Set<Integer> editors = writer.anchors().stream().map(Anchor::member).collect(Collectors.toSet());
        for (int member : snapshot.families().group(writer.family()).stream()
                .skip(1)
                .sorted(Comparator.comparingLong(member -> editors.contains(member)
                        ? 0
                        : 1 + Math.abs(snapshot.families().ended(member) - time)))
                .limit(MOST_SUBAGENTS)
                .toList()) {
            if (editors.contains(member)) {
                add(
                        member,
                        index.of(member, time),
                        writer.anchors().stream()
                                .filter(anchor -> anchor.member() == member)
                                .toList());
            } else {
                addReport(member, parents, turnAt(own, snapshot.families().ended(member)));
            }
        }
        for (Spoken plan : parents.stream()
                .limit(1)
                .filter(first -> first.turn().role() == Role.PLAN)
                .toList()) {
            addPlanning(plan.turn());
        }
    }

    private static int turnAt(List<StoredTurn> turns, long time) {
        return turns.stream()
                .filter(turn -> turn.time() != null && turn.time().toEpochMilli() <= time)
                .mapToInt(StoredTurn::index)
                .max()
                .orElse(0);
    }

    private List<Spoken> add(int member, List<StoredTurn> turns, List<Anchor> anchors) throws IOException {
        if (turns.isEmpty()) {
            return List.of();
        }
        StoredSession session = snapshot.session(member);
        List<Placed> places = anchors.stream()
                .map(anchor -> new Placed(new EditPlace(turns, anchor.turn()), anchor.cost()))
                .toList();
        List<Set<String>> terms = turns.stream()
                .map(turn -> Topic.termsOf(Titles.cut(turn.content(), Extracts.MOST_CHARACTERS)))
                .toList();
        Scorer scorer = topics.scorer(places.getFirst().place().lead());
        List<Spoken> added = new ArrayList<>();
        for (int at = 0; at < turns.size(); at++) {
            int turn = at;
            Placed nearest = Collections.max(
                    places, Comparator.comparingDouble(placed -> placed.place().worth(turn) - placed.cost()));
            if (nearest.place().isLive(at)) {
                added.add(new Spoken(
                        session,
                        turns.get(at),
                        terms.get(at),
                        nearest.place(),
                        at,
                        nearest.place().worth(at) - nearest.cost() - writer.cost(),
                        places.getFirst().place().isLead(at) ? topics.scorer("") : scorer));
            }
        }
        spoken.addAll(added);
        return added;
    }

    private void addReport(int member, List<Spoken> parents, int meanwhile) throws IOException {
        List<StoredTurn> turns = index.of(member, snapshot.families().ended(member));
        Optional<Spoken> beside = parents.stream()
                .filter(parent ->
                        parent.turn().index() >= meanwhile && parent.turn().role() == Role.ASSISTANT)
                .findFirst();
        if (!turns.isEmpty() && beside.isPresent()) {
            spoken.add(new Spoken(
                    snapshot.session(member),
                    turns.getLast(),
                    Topic.termsOf(turns.getLast().content()),
                    beside.get().place(),
                    beside.get().at(),
                    beside.get().worth() - REPORT_COST,
                    beside.get().scorer()));
        }
    }

    /** An agent may clear its context before it carries out a plan. Then the talk that led to the plan is in another session. */
    private void addPlanning(StoredTurn plan) throws IOException {
        for (IndexedTurns.TurnOf same : index.plansLike(plan)) {
            if (snapshot.families().root(same.session()) != writer.family()) {
                add(
                        same.session(),
                        index.of(same.session(), same.time()),
                        List.of(new Anchor(same.session(), same.turn(), same.time(), PLANNING_COST)));
            }
        }
    }

    /** In three rounds, each of which looks closer at fewer. */
    private List<Weighed> weigh() {
        record Skimmed(Spoken spoken, double worth) {}
        Map<StoredTurn, Integer> read = new HashMap<>();

        return spoken.stream()
                .map(each -> new Skimmed(each, each.worth() + each.scorer().relevance(each.terms())))
                .sorted(Comparator.comparingDouble(skimmed -> -skimmed.worth()))
                .limit(TURNS_CUT)
                .flatMap(skimmed -> cuts(skimmed.spoken()))
                .sorted(Comparator.comparingDouble(cut -> -cut.worth()))
                .filter(cut -> read.merge(cut.spoken().turn(), 1, Integer::sum) <= EXTRACTS_OF_A_TURN)
                .limit(EXTRACTS_READ)
                .filter(cut -> tells(cut.spoken().turn(), cut.extract().text()))
                .map(this::weighed)
                .toList();
    }

    private Weighed weighed(Cut cut) {
        Spoken spoken = cut.spoken();
        Extract told =
                spoken.place().chosenFrom(spoken.at()).contains(cut.extract().label())
                        ? cut.extract()
                        : cut.whole().widened(cut.extract(), spoken.scorer()::relevance);
        return new Weighed(
                told,
                spoken.session().id() + spoken.turn().index(),
                cut.worth()
                        + spoken.scorer()
                                .wording(cut.extract().text(), cut.extract().heading()),
                reason(spoken, told.text()));
    }

    private static Stream<Cut> cuts(Spoken spoken) {
        Set<String> chosen = spoken.place().chosenFrom(spoken.at());
        Extracts whole = Extracts.cut(spoken.turn().content(), Weighed.LENGTH);
        List<Extract> extracts = whole.all();
        boolean picks = extracts.stream().anyMatch(extract -> chosen.contains(extract.label()));
        return extracts.stream()
                .filter(extract -> !picks || extract.label().isEmpty() || chosen.contains(extract.label()))
                .map(extract -> new Cut(
                        spoken,
                        whole,
                        extract,
                        spoken.worth()
                                + spoken.scorer().relevance(extract.terms())
                                + (chosen.contains(extract.label()) ? CHOSEN_WORTH : 0)));
    }

    private static boolean tells(StoredTurn turn, String text) {
        return turn.role() == Role.HUMAN ? Wording.isRequest(text) : Wording.explains(text);
    }

    private Reason reason(Spoken spoken, String text) {
        StoredTurn turn = spoken.turn();
        return new Reason(
                text,
                Reason.Kind.WRITTEN,
                turn.role(),
                spoken.session().author(),
                new Explanation.Place(spoken.session().id(), turn.index(), turn.time()),
                turn.time(),
                writer.commit(),
                writer.earlier(),
                List.of());
    }
}
