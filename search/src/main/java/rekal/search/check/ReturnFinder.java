package rekal.search.check;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.git.ChangedFile;
import rekal.capture.git.CommitMessage;
import rekal.capture.ledger.StoredNote;
import rekal.capture.session.Hashes;
import rekal.index.line.FileKind;
import rekal.index.line.LineSnapshot;
import rekal.index.link.LinkedCommit;
import rekal.search.quote.Candidate;
import rekal.search.quote.Feature;
import rekal.search.quote.FeatureVector;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Threshold;
import rekal.search.standing.NoteCommits;
import rekal.search.statement.Label;
import rekal.search.statement.TurnRef;
import rekal.search.why.CodeContext;
import rekal.search.why.CodeWriter;
import rekal.search.why.ReasonOffers;

/** Finds the commits that removed lines which a change puts back, and why they did. */
record ReturnFinder(Memory memory, ChangeAnalysis change, Authors authors) {
    /** Lines that weigh this much together do not come back by chance. */
    private static final double MANY_LINES = 4;

    /** Fewer must be this share of all that their commit removed, or else replace what it put in their place. */
    private static final double MOST_OF_A_COMMIT = 0.5;

    private static final double LEAST_WEIGHT = 0.5;

    /** A line with this share of another's tokens may have replaced it. */
    private static final double ALIKE = 0.6;

    /** What a change puts back of one commit's removals. */
    private static final class Return {
        private final LineSnapshot.Commit commit;
        private final IdentityHashMap<Hunk, List<CodeLine>> lines = new IdentityHashMap<>();
        private final List<Hunk> hunks = new ArrayList<>();
        private final Set<String> texts = new LinkedHashSet<>();
        private double weight;

        /** The part of that weight which returns to the files that it was removed from. */
        private double inItsFiles;

        /** The weight of the commit's own lines that the change takes out. */
        private double undone;

        Return(LineSnapshot.Commit commit) {
            this.commit = commit;
        }

        void add(Hunk hunk, CodeLine line, boolean inItsFile) {
            if (!lines.containsKey(hunk)) {
                hunks.add(hunk);
            }
            lines.computeIfAbsent(hunk, _ -> new ArrayList<>()).add(line);
            if (texts.add(line.text().strip())) {
                weight += line.weight();
                inItsFiles += inItsFile ? line.weight() : 0;
            }
        }

        List<CodeLine> linesOf(Hunk hunk) {
            return lines.getOrDefault(hunk, List.of());
        }

        /** Whether the change reverses the commit, so that all which was said for that is about it. */
        boolean isMostOfIt() {
            return weight + undone >= MOST_OF_A_COMMIT * (commit.removed() + commit.added());
        }

        /** In another file, a few lines are mostly a copy of something that was only shared or moved. */
        boolean isNoChance() {
            boolean isMostRemoved = weight >= MOST_OF_A_COMMIT * commit.removed();
            if (inItsFiles < LEAST_WEIGHT) {
                return weight >= MANY_LINES / 2 && isMostOfIt();
            }
            return inItsFiles >= MANY_LINES || undone > 0 || isMostRemoved;
        }

        Hunk largest() {
            return Collections.max(
                    hunks, Comparator.comparingInt(hunk -> linesOf(hunk).size()));
        }
    }

    List<Suspect> find() throws IOException {
        List<Suspect> found = new ArrayList<>();
        Set<String> explained = new HashSet<>();
        for (Return each : returns()) {
            // Where a line was removed more than once, the commit that has most of the change speaks for it.
            boolean isNew = each.texts.stream().filter(explained::contains).count() * 2 <= each.texts.size();
            Optional<CommitMessage> message = isNew ? memory.pastMessage(each.commit.sha()) : Optional.empty();
            if (message.isPresent()) {
                explained.addAll(each.texts);
                if (!authors.made(
                        each.commit.sha(), memory.links(), each.largest().file().path())) {
                    reasonFor(each, message.get()).ifPresent(found::add);
                }
            }
        }
        return found;
    }

    /** The heaviest first, and of equal ones the newest. */
    private List<Return> returns() {
        Map<String, Return> byCommit = new HashMap<>();
        Map<String, Set<String>> present = new HashMap<>();
        for (Hunk hunk : change.hunks()) {
            ChangedFile file = hunk.file();
            // A line that only lost its end looks as if it had been moved.
            for (CodeLine line : change.gone(hunk).isEmpty() ? change.newLinesOf(hunk) : hunk.added()) {
                for (LineSnapshot.Hit hit : memory.lines().removing(line.text(), file.path())) {
                    boolean isThere = present.computeIfAbsent(
                                    file.path(),
                                    _ -> file.before().stream()
                                            .map(Hashes::dense)
                                            .collect(Collectors.toSet()))
                            .contains(Hashes.dense(line.text()));
                    if (!isThere && (hit.inThatFile() || line.weight() == 1) && !line.isImport()) {
                        byCommit.computeIfAbsent(hit.commit().sha(), _ -> new Return(hit.commit()))
                                .add(hunk, line, hit.inThatFile());
                    }
                }
            }
        }
        for (Hunk hunk : byCommit.isEmpty() ? List.<Hunk>of() : change.hunks()) {
            for (CodeLine line : change.gone(hunk)) {
                memory.lines().adding(line.text(), hunk.file().oldPath()).stream()
                        .flatMap(hit ->
                                Stream.ofNullable(byCommit.get(hit.commit().sha())))
                        .distinct()
                        .forEach(each -> each.undone += line.weight());
            }
        }
        return byCommit.values().stream()
                .filter(each ->
                        each.commit.time() <= authors.until() && each.isNoChance() && !keepsItsReplacement(each))
                .sorted(Comparator.<Return>comparingDouble(each -> -each.weight)
                        .thenComparingLong(each -> -each.commit.time())
                        .thenComparing(each -> each.commit.sha()))
                .toList();
    }

    /** Whether a line comes back beside the one that it was changed into, as a fallback or for another place. */
    private boolean keepsItsReplacement(Return each) {
        if (each.undone > 0 || each.texts.size() > 1) {
            return false;
        }
        ChangedFile file = each.largest().file();
        CodeLine returned = each.linesOf(each.largest()).getFirst();
        return CodeLine.in(file.after(), 0, file.after().size()).stream()
                .filter(line -> returned.shareIn(line) >= ALIKE)
                .flatMap(line -> memory.lines().adding(line.text(), file.path()).stream())
                .anyMatch(hit -> hit.inThatFile() && hit.commit().equals(each.commit));
    }

    private Optional<Suspect> reasonFor(Return each, CommitMessage message) throws IOException {
        Hunk hunk = each.largest();
        List<CodeLine> lines = each.linesOf(hunk);
        CodeContext place = CodeContext.ofLines(
                hunk.file().path(),
                hunk.file().after(),
                lines.getFirst().place() + 1,
                lines.getLast().place() + 1,
                message.subject());
        // What was said of a removal names the removed lines, and not those that happen to be near them now.
        ReasonOffers offers = new ReasonOffers(
                memory.snapshot(),
                memory.splitter(),
                new CodeContext(String.join("\n", each.texts), "", place.declaration(), "", place.change()));
        List<Candidate<ReasonOffers.Offer>> offered = new ArrayList<>(offers.partsOf(message, each.isMostOfIt()));
        LinkedCommit linked = memory.links().commits().get(message.sha());
        for (LinkedCommit.Link link : linked == null ? List.<LinkedCommit.Link>of() : linked.links()) {
            if (memory.audience().families().test(link.family())) {
                offered.addAll(saidBy(link, message.sha(), offers));
            }
        }
        double share = Math.min(1, (each.weight + each.undone) / change.size());
        FeatureVector reversal =
                FeatureVector.NONE.with(Feature.REVERSED, each.isMostOfIt()).with(Feature.SHARE_OF_CHANGE, share);
        return offered.stream()
                .filter(offer -> each.isMostOfIt() || tellsOfTheRemoval(offer))
                .map(offer ->
                        Ranker.BRINGS_BACK.rank(offer.quote(), offer.features().with(reversal), offer.detail()))
                .filter(offer -> offer.score() >= Ranker.BRINGS_BACK.threshold(Threshold.LEAST_SCORE))
                .min(Candidate.bestFirst())
                .or(() -> each.isMostOfIt()
                                && share >= MOST_OF_A_COMMIT
                                && FileKind.of(hunk.file().path()) == FileKind.CODE
                        ? subjectOf(message)
                        : Optional.empty())
                .map(offer -> new Suspect(
                        Finding.Kind.BRINGS_BACK,
                        hunk,
                        Collections.max(lines, Comparator.comparingDouble(CodeLine::weight)),
                        offer,
                        message.sha()));
    }

    /** A commit does many things, and names the lines that it replaced also where it only made them do more. */
    private static boolean tellsOfTheRemoval(Candidate<ReasonOffers.Offer> offer) {
        Quote quote = offer.quote();
        return offer.features().valueOf(Feature.CODE) >= Ranker.BRINGS_BACK.threshold(Threshold.ABOUT_THE_LINE)
                && (quote.givesAReason() || quote.is(Label.FAULT) || quote.is(Label.REVERSAL));
    }

    /** A family's notes on a commit, or else its words. */
    private List<Candidate<ReasonOffers.Offer>> saidBy(LinkedCommit.Link link, String commit, ReasonOffers offers)
            throws IOException {
        List<StoredNote> all = memory.notesOf(link.family());
        List<StoredNote> notes =
                all.stream().filter(note -> commit.equals(note.commit())).toList();
        if (notes.isEmpty() && !all.isEmpty()) {
            NoteCommits today = new NoteCommits(memory.standings(), memory.links(), link.family(), all);
            notes = all.stream().filter(note -> commit.equals(today.of(note))).toList();
        }
        notes = notes.stream()
                .filter(note -> note.kind() != StoredNote.Kind.OPEN)
                .toList();
        CodeWriter.Anchor edit = new CodeWriter.Anchor(link.member(), link.turn(), link.time());
        return notes.isEmpty()
                ? offers.quotesOf(new CodeWriter(link.family(), List.of(edit), commit, false), memory::mayTell)
                : offers.notesOfTheWork(link.family(), notes);
    }

    /** Where a commit is reversed, its subject tells what is lost, unless that was mere upkeep. */
    private Optional<Candidate<ReasonOffers.Offer>> subjectOf(CommitMessage message) {
        Quote subject = Quote.ofText(
                memory.splitter(), new TurnRef(message.sha(), 0, null, message.authored()), message.subject());
        return Optional.of(subject)
                .filter(_ -> subject.terms().size() > 2 && !subject.is(Label.CHORE))
                .map(_ -> Ranker.BRINGS_BACK.rank(
                        subject, FeatureVector.NONE, ReasonOffers.of(subject, message.author())));
    }
}
