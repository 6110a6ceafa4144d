package rekal.search.recall;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import com.carrotsearch.hppc.LongHashSet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.lucene.util.FixedBitSet;
import org.apiguardian.api.API;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.session.Hashes;
import rekal.capture.session.Written;
import rekal.index.link.EditCatalog;
import rekal.index.link.LineWeights;
import rekal.index.link.LineVariants;
import rekal.index.lucene.Facet;
import rekal.index.lucene.IndexedTurns;
import rekal.index.lucene.Idf;
import rekal.index.lucene.IndexSnapshot;
import rekal.search.reason.Remark;
import rekal.search.reason.Remarks;
import rekal.search.reason.Stance;
import rekal.search.reason.Topic;
import rekal.search.reason.Wording;
import rekal.search.why.Anchor;
import rekal.search.why.CodeContext;
import rekal.search.why.CodeWriter;
import rekal.search.why.Explanation;
import rekal.search.why.Reason;
import rekal.search.why.Reasons;

/**
 * Recalls why the lines that an edit replaces were written.
 *
 * @param allowed tests the number of a session
 */
@API(status = INTERNAL)
public record LineRecall(IndexSnapshot snapshot, IntPredicate allowed) {
    private static final int LONGEST = 330;
    private static final int MOST_LINES = 15;

    /** A reason must have so many terms that the lines have not, or the agent can read it there. */
    private static final int NEW_TERMS = 3;

    /** A test is changed to follow its code, and the two sides of a conflict to join them. Neither undoes a decision. */
    private static final Pattern TEST =
            Pattern.compile("(?:^|/)(?:tests?|__tests__|spec)/|(?:^|/)test_|[._](?:test|spec)\\.|Tests?\\.\\w+$");

    /** The reason must have about so many rare words of the lines. */
    private static final double NAMES_THEM = 12;

    /** It goes by the lines' hashes, so it needs no git, and works after the edit as before it. */
    public Optional<Reminder> of(String path, Written edit) throws IOException {
        if (TEST.matcher(path).find() || edit.replaced().contains("<<<<<<<")) {
            return Optional.empty();
        }
        LongHashSet kept = LongHashSet.from(edit.text()
                .lines()
                .flatMapToLong(line -> LineVariants.hashes(path, line))
                .toArray());
        List<String> removed = edit.replaced()
                .lines()
                .filter(line -> LineWeights.weight(line) == 1
                        && LineVariants.hashes(path, line).noneMatch(kept::contains))
                .toList();
        // Who replaces a whole block means to, and no one reason speaks of it all.
        Optional<EditCatalog.Authored> writer =
                removed.isEmpty() || removed.size() > MOST_LINES ? Optional.empty() : writerOf(path, removed);
        if (writer.isEmpty()) {
            return Optional.empty();
        }
        CodeChanges.Edit first = writer.get().edit();
        LongHashSet written = LongHashSet.from(first.lines());
        List<String> lines = removed.stream()
                .filter(line -> LineVariants.hashes(path, line).anyMatch(written::contains))
                .toList();
        EditCatalog.Member member = writer.get().member();
        Topic code = Topic.of(Topic.termsOf(String.join("\n", lines)), new Idf(snapshot));
        List<Told> told = new ArrayList<>();
        for (Reason reason : new Reasons(
                        CodeContext.ofLines(path, lines, 1, lines.size(), ""),
                        List.of(new CodeWriter(
                                member.family(),
                                List.of(new Anchor(member.number(), first.turn(), first.time(), 0)),
                                null,
                                false,
                                0)),
                        List.of(),
                        false)
                .in(snapshot, reason -> reason.kind() == Reason.Kind.WRITTEN)) {
            Explanation.Place place = requireNonNull(reason.place());
            for (Remark remark : Remarks.of(turnAt(place, member))) {
                Set<String> terms = Topic.termsOf(remark.text());
                if (givesAReason(remark)
                        && terms.stream()
                                        .filter(term -> !code.weights().containsKey(term))
                                        .count()
                                >= NEW_TERMS) {
                    told.add(new Told(place, Stance.withoutAssent(remark.text()), code.shared(terms)));
                }
            }
        }
        return told.stream()
                .filter(each -> each.shared() >= Math.min(NAMES_THEM, code.whole() / 2))
                .max(Comparator.comparingDouble(Told::shared))
                .map(best -> new Reminder(
                        Hashes.text(best.place().sessionId() + best.place().turn()),
                        "why the lines that this edit replaces in " + path.substring(path.lastIndexOf('/') + 1)
                                + " were written:\n" + best.text(),
                        best.place().sessionId(),
                        best.place().turn()));
    }

    private record Told(Explanation.Place place, String text, double shared) {}

    /** Empty if it is in another family's session, such as the one that made the plan. */
    private String turnAt(Explanation.Place place, EditCatalog.Member writer) throws IOException {
        for (int member : snapshot.families().group(writer.family())) {
            if (snapshot.session(member).id().equals(place.sessionId())) {
                return new IndexedTurns(snapshot)
                        .of(member, place.time() == null ? 0 : place.time().toEpochMilli()).stream()
                                .filter(turn -> turn.index() == place.turn())
                                .map(StoredTurn::content)
                                .findFirst()
                                .orElse("");
            }
        }
        return "";
    }

    private static boolean givesAReason(Remark remark) {
        String text = remark.text();
        return text.length() <= LONGEST
                && remark.form() != Remark.Form.LIST
                && Stance.justifies(text)
                && Wording.readsAsProse(text)
                && !Stance.narrates(text)
                && !Stance.isAboutChores(text)
                && !Stance.hedges(text)
                && !Stance.pointsElsewhere(text)
                && !Wording.leans(text)
                && !text.endsWith("?");
    }

    /** The edit that wrote most of the lines, and of several the first. None if a session that is not allowed has written them since. */
    private Optional<EditCatalog.Authored> writerOf(String path, List<String> lines) throws IOException {
        LongHashSet hashes = LongHashSet.from(lines.stream()
                .flatMapToLong(line -> LineVariants.hashes(path, line))
                .toArray());
        FixedBitSet editors = snapshot.sessionsWith(Facet.FILE, path::equals);
        List<EditCatalog.Member> members = new ArrayList<>();
        for (int number = 0; number < editors.length(); number++) {
            if (editors.get(number)) {
                members.add(EditCatalog.member(snapshot, number));
            }
        }
        return new EditCatalog("", members)
                .writersOf(hashes).values().stream()
                        .map(edits -> edits.stream()
                                .filter(each -> each.edit().path().equals(path))
                                .sorted(Comparator.comparingLong(
                                        each -> each.edit().time()))
                                .toList())
                        .filter(edits -> !edits.isEmpty()
                                && edits.stream()
                                        .allMatch(each ->
                                                allowed.test(each.member().family())))
                        .collect(Collectors.groupingBy(List::getFirst, Collectors.counting()))
                        .entrySet()
                        .stream()
                        .max(Map.Entry.<EditCatalog.Authored, Long>comparingByValue()
                                .thenComparingLong(each -> -each.getKey().edit().time()))
                        .map(Map.Entry::getKey);
    }
}
