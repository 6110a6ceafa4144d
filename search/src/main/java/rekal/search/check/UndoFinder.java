package rekal.search.check;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.ChangedFile;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.ledger.StoredNote;
import rekal.index.line.LineSnapshot;
import rekal.index.link.Attribution;
import rekal.index.link.LinkedCommit;
import rekal.index.lucene.Idf;
import rekal.index.lucene.NoteIndex;
import rekal.search.check.Landings.Landing;
import rekal.search.quote.Candidate;
import rekal.search.quote.Feature;
import rekal.search.quote.FeatureVector;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Threshold;
import rekal.search.quote.WeightedTerms;
import rekal.search.standing.Claim;
import rekal.search.statement.Label;
import rekal.search.statement.TextTerms;
import rekal.search.why.CodeContext;
import rekal.search.why.CodePlace;
import rekal.search.why.Reason;
import rekal.search.why.ReasonOffers;

/** Finds the reasons for the lines that a change takes out or alters. */
record UndoFinder(Memory memory, ChangeAnalysis change, Authors authors) {
    private static final int MOST_WRITERS = 2;

    /** The notes on so many lines around a loss are read too, since it may lie between their lines. */
    private static final int AROUND = 4;

    /** A commit whose lines weigh no more does one thing, so all of its message is about all of its code. */
    private static final int SMALL_COMMIT = 25;

    /** In characters. A longer quote has a word of the code and a "so" also by chance. */
    private static final int ONE_SENTENCE = 220;

    private static final double FEW_LOST = 3;

    /** In lines. Beyond the larger size a change counts as no larger, so that a pull request can have findings too. */
    private static final double SMALL_CHANGE = 2;

    private static final double LARGE_CHANGE = 9;

    /** What a line of another file adds to that size. */
    private static final double OTHER_FILES = 0.1;

    /** The reasons of only so many losses are looked for. */
    private static final int MOST_LOSSES = 300;

    List<Suspect> find() throws IOException {
        // Reading a session takes time, so it is not done where even a convincing reason would score too low.
        double least = Ranker.UNDOES.threshold(Threshold.LEAST_SCORE) - Ranker.UNDOES.threshold(Threshold.CONVINCING);
        List<Loss> losses = change.losses().stream()
                .filter(loss -> Ranker.UNDOES.score(featuresOf(loss)) >= least)
                .sorted(Comparator.comparingDouble(loss -> -Ranker.UNDOES.score(featuresOf(loss))))
                .limit(MOST_LOSSES)
                .toList();
        Landings landings = new Landings(memory.links(), memory.baseline());
        WriterFinder writers = new WriterFinder(
                memory.catalog(),
                landings::of,
                losses.stream().map(UndoFinder::placeOf).toList(),
                authors.until());
        List<Suspect> found = new ArrayList<>();
        for (Loss loss : losses) {
            of(loss, writersOf(loss, writers, landings), landings).ifPresent(found::add);
        }
        return found;
    }

    private List<WriterFinder.Writer> writersOf(Loss loss, WriterFinder finder, Landings landings) {
        List<WriterFinder.Writer> whole = finder.of(placeOf(loss));
        if (!whole.isEmpty() || loss.lines().size() > 1) {
            return whole;
        }
        List<WriterFinder.Writer> parts = commitsOf(loss).stream()
                .flatMap(commit -> Stream.ofNullable(memory.links().commits().get(commit.sha())))
                .flatMap(commit -> WriterFinder.ofAPart(placeOf(loss), commit, memory.catalog()).stream())
                .toList();
        List<WriterFinder.Writer> here = parts.stream()
                .filter(writer -> landings.of(writer.edits().getFirst()) == Landing.IN_THE_BASELINE)
                .toList();
        return here.isEmpty() ? parts : here;
    }

    private static WriterFinder.Place placeOf(Loss loss) {
        return new WriterFinder.Place(loss.file().oldPath(), loss.file().before(), loss.lines());
    }

    private Optional<Suspect> of(Loss loss, List<WriterFinder.Writer> all, Landings landings) throws IOException {
        if (!all.isEmpty()
                && authors.changed(all.getFirst().family(), loss.file().path())) {
            return Optional.empty();
        }
        List<WriterFinder.Writer> writers = all.stream()
                .filter(writer -> !authors.changed(writer.family(), loss.file().path()))
                .limit(MOST_WRITERS)
                .toList();
        List<LineSnapshot.Commit> commits = commitsOf(loss);
        Map<Integer, List<StoredNote>> notes = notesOn(loss, writers, landings);
        if (writers.isEmpty() && commits.isEmpty() && notes.isEmpty()) {
            return Optional.empty();
        }
        ChangedFile file = loss.file();
        ReasonOffers offers = new ReasonOffers(
                memory.snapshot(),
                memory.splitter(),
                CodeContext.ofLines(file.oldPath(), file.before(), loss.first(), loss.last(), ""));
        CodePlace place = new CodePlace(
                file.oldPath(), pathsOf(writers), file.before(), loss.first(), loss.last(), List.of(), false);
        List<Candidate<ReasonOffers.Offer>> offered = new ArrayList<>(offers.notesOn(
                place,
                notes,
                writers.stream().map(WriterFinder.Writer::family).collect(Collectors.toSet()),
                memory.links()));
        // A note on these very lines was written from the same turns and the same message.
        if (offered.stream().noneMatch(note -> note.features().valueOf(Feature.COVERS) > 0 && note.score() >= 0)) {
            for (WriterFinder.Writer writer : writers) {
                if (memory.audience().families().test(writer.family())) {
                    offered.addAll(offers.quotesOf(writer.asCodeWriter(), memory::mayTell));
                }
            }
            for (LineSnapshot.Commit commit : commits) {
                memory.messages()
                        .find(commit.sha())
                        .ifPresent(message -> offered.addAll(offers.partsOf(message, commit.added() <= SMALL_COMMIT)));
            }
        }
        for (Candidate<ReasonOffers.Offer> offer : ranked(offered, loss, shareOfItsWork(loss, writers, commits))) {
            if (stands(offer, offers)) {
                return Optional.of(new Suspect(
                        Finding.Kind.UNDOES,
                        loss.hunk(),
                        lineNamedBy(offer.quote(), loss),
                        offer,
                        commitOf(offer.detail().reason(), commits, writers)));
            }
        }
        return Optional.empty();
    }

    /** Of the lines of their exchange, or else of their commit. Where they were all of it, all that was said there is about them. */
    private double shareOfItsWork(Loss loss, List<WriterFinder.Writer> writers, List<LineSnapshot.Commit> commits)
            throws IOException {
        if (writers.isEmpty()) {
            double lost = loss.lines().stream().mapToDouble(CodeLine::weight).sum();
            return commits.isEmpty()
                    ? 0
                    : lost / Math.max(lost, commits.getFirst().added());
        }
        WriterFinder.Writer writer = writers.getFirst();
        int written = ReasonOffers.linesOfTheExchange(writer.asCodeWriter(), memory.snapshot());
        return (double) writer.lines().size() / Math.max(writer.lines().size(), written);
    }

    private static Set<String> pathsOf(List<WriterFinder.Writer> writers) {
        return writers.stream()
                .flatMap(writer -> writer.edits().stream())
                .map(each -> each.edit().path())
                .collect(Collectors.toSet());
    }

    private Map<Integer, List<StoredNote>> notesOn(Loss loss, List<WriterFinder.Writer> writers, Landings landings)
            throws IOException {
        Map<Integer, List<StoredNote>> notes =
                memory.notesNear(loss.file().before(), loss.first() - 1 - AROUND, loss.last() + AROUND);
        notes.keySet().removeIf(family -> landings.of(family, loss.file().oldPath()) == Landing.ON_ANOTHER_BRANCH);
        for (WriterFinder.Writer writer : writers) {
            notes.put(writer.family(), memory.notesOf(writer.family()));
        }
        notes.keySet().removeIf(family -> authors.changed(family, loss.file().path()));
        notes.replaceAll((_, own) -> own.stream()
                .filter(note -> note.kind() != StoredNote.Kind.OPEN
                        && authors.follow(note.cites().getFirst().time()))
                .toList());
        notes.values().removeIf(List::isEmpty);
        return notes;
    }

    /** Those that added the lines, the likeliest first. Whether they are in the baseline's past is not known yet. */
    private List<LineSnapshot.Commit> commitsOf(Loss loss) {
        Map<LineSnapshot.Commit, Double> weights = new HashMap<>();
        for (CodeLine line : loss.lines()) {
            List<LineSnapshot.Hit> hits =
                    memory.lines().adding(line.text(), loss.file().oldPath());
            boolean mayHaveMoved = line.weight() == 1 && hits.stream().noneMatch(LineSnapshot.Hit::inThatFile);
            hits.stream()
                    .filter(hit -> hit.inThatFile() || (mayHaveMoved && hits.size() == 1))
                    .filter(hit -> hit.commit().time() <= authors.until())
                    .forEach(hit -> weights.merge(hit.commit(), (double) line.weight() / hits.size(), Double::sum));
        }
        return weights.keySet().stream()
                .filter(commit ->
                        !authors.made(commit.sha(), memory.links(), loss.file().path()))
                .sorted(Comparator.<LineSnapshot.Commit>comparingDouble(commit -> -weights.getOrDefault(commit, 0d))
                        .thenComparingLong(commit -> -commit.time()))
                .limit(MOST_WRITERS)
                .toList();
    }

    private FeatureVector featuresOf(Loss loss) {
        double inTheFile = change.sizeIn(loss.file());
        double size = inTheFile + OTHER_FILES * (change.size() - inTheFile);
        return FeatureVector.NONE
                .with(Feature.DELETED, loss.kind() == Loss.Kind.DELETED)
                .with(Feature.ALTERED, loss.kind() == Loss.Kind.ALTERED)
                .with(Feature.LOST_LINES, Math.max(0, Math.log(loss.lines().size() / FEW_LOST)))
                .with(Feature.UNUSED, loss.isOfADeclaration())
                .with(Feature.CHANGE_SIZE, Math.log(Math.clamp(size, SMALL_CHANGE, LARGE_CHANGE) / SMALL_CHANGE));
    }

    private List<Candidate<ReasonOffers.Offer>> ranked(
            List<Candidate<ReasonOffers.Offer>> offers, Loss loss, double focus) {
        Idf idf = new Idf(memory.snapshot());
        WeightedTerms lost = WeightedTerms.of(loss.terms(), idf);
        Set<String> added = change.termsAddedTo(loss.file());
        boolean isShortened = loss.kind() == Loss.Kind.REWRITTEN
                && change.newLinesOf(loss.hunk()).isEmpty();
        FeatureVector ofTheLoss = featuresOf(loss).with(Feature.FOCUS, focus);
        List<Candidate<ReasonOffers.Offer>> ranked = new ArrayList<>();
        for (Candidate<ReasonOffers.Offer> offer : offers) {
            // An altered or shortened line keeps most of its words, and yet no longer does what they were for.
            double served = loss.kind() == Loss.Kind.ALTERED || isShortened
                    ? 0
                    : WeightedTerms.of(offer.quote().terms(), idf).match(added);
            FeatureVector features = offer.features()
                    .with(ofTheLoss)
                    .with(Feature.LOST_CODE, lost.match(offer.quote().terms()))
                    .with(Feature.NEW_CODE, served)
                    .with(Feature.OUTRIGHT, isOutright(offer));
            if (isAbout(loss, offer.quote(), features)) {
                ranked.add(Ranker.UNDOES.rank(offer.quote(), features, offer.detail()));
            }
        }
        return ranked.stream()
                .filter(offer -> offer.score() >= Ranker.UNDOES.threshold(Threshold.LEAST_SCORE))
                .sorted(Candidate.bestFirst())
                .toList();
    }

    /** A note needs no such sign, since its writer has tied it to its lines. */
    private static boolean isOutright(Candidate<ReasonOffers.Offer> offer) {
        Quote quote = offer.quote();
        return offer.detail().note() == null
                && (quote.is(Label.REASON) || quote.is(Label.RULE))
                && quote.length() <= ONE_SENTENCE
                && offer.features().valueOf(Feature.CODE) >= Ranker.WHY.threshold(Threshold.ABOUT_THE_LINE);
    }

    /** Rewritten code mostly still serves its reason, unless that names what is gone. A message mostly only lists what was done. */
    private static boolean isAbout(Loss loss, Quote quote, FeatureVector features) {
        boolean namesTheLoss = features.valueOf(Feature.LOST_CODE) >= Ranker.UNDOES.threshold(Threshold.ABOUT_THE_LINE);
        boolean saysWhy = quote.givesAReason() || quote.is(Label.FAULT) || quote.is(Label.RULE);
        return (loss.kind() != Loss.Kind.REWRITTEN || namesTheLoss)
                && (quote.turn().role() != null || saysWhy);
    }

    /** What is said of these very lines stands as long as they do, whatever became of the rest of that work. */
    private boolean stands(Candidate<ReasonOffers.Offer> offer, ReasonOffers offers) throws IOException {
        StoredNote note = offer.detail().note();
        if (offer.detail().reason().kind() == Reason.Kind.COMMIT) {
            return memory.baseline().includes(offer.quote().turn().source());
        }
        boolean isOnTheLines =
                change.applies() && (offer.features().valueOf(Feature.COVERS) > 0 || offers.areNamedBy(offer.quote()));
        if (note == null) {
            return isOnTheLines
                    || !memory.standings().of(offer.quote(), Claim.DESIGN).isDead();
        }
        return (isOnTheLines && !new NoteIndex(memory.snapshot()).isReplaced(note))
                || !memory.standings().of(note, memory.splitter()).isDead();
    }

    private static CodeLine lineNamedBy(Quote quote, Loss loss) {
        return Collections.max(
                loss.lines(),
                Comparator.comparingInt(line -> TextTerms.shared(CodeLine.termsOf(List.of(line)), quote.terms())));
    }

    /** Null for lines that are not committed yet. */
    private @Nullable String commitOf(
            Reason reason, List<LineSnapshot.Commit> commits, List<WriterFinder.Writer> writers) {
        Stream<String> linked = writers.stream().flatMap(writer -> {
            CodeChanges.Edit edit = writer.edits().getFirst().edit();
            return memory.links().commitsOf(writer.family()).stream()
                    .filter(commit -> commit.files().contains(edit.path()) && Attribution.precedes(edit, commit))
                    .map(LinkedCommit::sha)
                    .limit(MOST_WRITERS);
        });
        return Stream.of(Stream.ofNullable(reason.commit()), commits.stream().map(LineSnapshot.Commit::sha), linked)
                .flatMap(Function.identity())
                .filter(memory.baseline()::includes)
                .findFirst()
                .orElse(null);
    }
}
