package rekal.engine.digest;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import rekal.capture.ledger.CodeChanges;
import rekal.engine.core.ReadView;
import rekal.engine.source.Sources;
import rekal.index.link.LinkedCommit;
import rekal.search.digest.TurnRange;
import rekal.search.digest.WorkDone;

/** Looks up what came of some stretches: their edits, and the messages of their commits. */
record WorkLookup(ReadView view) {
    List<TurnRange> weigh(List<TurnRange> stretches, Predicate<LinkedCommit> counts) {
        Map<Integer, List<String>> made = new HashMap<>();
        stretches.forEach(stretch -> made.put(stretch.session().number(), new ArrayList<>()));
        view.allLinks().links().commits().values().stream()
                .filter(counts)
                .sorted(Comparator.comparingLong(LinkedCommit::authored))
                .forEach(commit -> commit.links()
                        .forEach(link -> made.getOrDefault(link.family(), new ArrayList<>())
                                .add(commit.sha())));
        Map<String, String> messages = new Sources(view.repository())
                .commits(made.values().stream().flatMap(List::stream).distinct().toList()).stream()
                        .collect(Collectors.toMap(
                                Sources.Commit::sha, commit -> commit.subject() + "\n" + commit.body()));
        return view.index((snapshot, _) -> {
            List<TurnRange> weighed = new ArrayList<>();
            for (TurnRange stretch : stretches) {
                int number = stretch.session().number();
                weighed.add(new WorkDone(
                                made.getOrDefault(number, List.of()).stream()
                                        .filter(messages::containsKey)
                                        .map(messages::get)
                                        .toList(),
                                snapshot.work(number).edits().stream()
                                        .filter(CodeChanges.Edit::isInRepository)
                                        .map(CodeChanges.Edit::turn)
                                        .collect(Collectors.toSet()))
                        .weigh(stretch));
            }
            return weighed;
        });
    }
}
