package rekal.search.why;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.StoredNote;
import rekal.capture.session.Hashes;
import rekal.index.link.LineWeights;
import rekal.index.link.Links;
import rekal.index.lucene.Idf;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.NoteIndex;
import rekal.search.quote.Candidate;
import rekal.search.quote.Feature;
import rekal.search.quote.FeatureVector;
import rekal.search.quote.Ranker;
import rekal.search.quote.Selector;
import rekal.search.quote.Threshold;
import rekal.search.standing.NoteCommits;
import rekal.search.standing.Standing;
import rekal.search.standing.StandingLookup;
import rekal.search.statement.Splitter;

/** Chooses the notes to give for some code, and their place among its quotes. For one request and one thread. */
public final class NoteReasons {
    private static final int MOST_OF_A_LINE = 2;
    private static final int MOST_OF_LINES = 3;
    private static final int MOST_OF_COMMITS = 5;

    /** A standing takes time to find, so only so many notes get one. */
    private static final int MOST_JUDGED = 8;

    /** The families of notes on so many lines around the code are asked too, since it may lie between their lines. */
    private static final int AROUND = 15;

    private final IndexSnapshot snapshot;
    private final Splitter splitter;
    private final Links links;
    private final StandingLookup standings;
    private final Predicate<StoredNote> allowed;
    private final NoteIndex index;
    private final Map<Integer, List<StoredNote>> byFamily = new HashMap<>();
    private final Map<Integer, NoteCommits> commits = new HashMap<>();

    /** Only the notes that {@code allowed} accepts are given. */
    public NoteReasons(
            IndexSnapshot snapshot,
            Splitter splitter,
            Links links,
            StandingLookup standings,
            Predicate<StoredNote> allowed) {
        this.snapshot = snapshot;
        this.splitter = splitter;
        this.links = links;
        this.standings = standings;
        this.allowed = allowed;
        index = new NoteIndex(snapshot);
    }

    /** The notes on some code, and those of its quotes that add something. Without a note the quotes stay as they are. */
    public List<Reason> with(List<Reason> quotes, WhyEvidence evidence, NoteEvidence code) throws IOException {
        List<NoteRanker.Noted> notes = notesOn(code);
        if (notes.isEmpty()) {
            return quotes;
        }
        CodeTerms terms = CodeTerms.of(evidence.context(), Idf.amongNotes(snapshot));
        NoteRanker ranker = NoteRanker.of(splitter, terms, code.places(), notes, links::homesOf);
        // Lines of the past are explained by what was said of them, whatever has replaced them since.
        boolean ofPastLines = evidence.ofLines() && !evidence.current();
        List<Reason> reasons =
                code.isOfOneLine() ? ofLine(notes, ranker, quotes, evidence) : ofMore(notes, ranker, quotes, evidence);
        return reasons.stream()
                .sorted(Comparator.comparing(
                        reason -> !ofPastLines && reason.standing().isDead()))
                .toList();
    }

    private List<Reason> ofLine(
            List<NoteRanker.Noted> notes, NoteRanker ranker, List<Reason> quotes, WhyEvidence evidence)
            throws IOException {

        List<Candidate<NoteRanker.Fit>> ranked = notes.stream()
                .flatMap(note -> ranker.forLine(note).stream())
                .filter(each -> each.score() >= Ranker.LINE_NOTE.threshold(Threshold.LEAST_SCORE))
                .toList();
        // A note that only names the line may lead, but adds nothing to a better one.
        double best = Candidate.bestScore(ranked);
        List<Candidate<NoteRanker.Fit>> offered = ranked.stream()
                .filter(each -> each.detail().covers() || each.score() == best)
                .toList();
        return new NotesAndQuotes(ranker.terms(), quotes)
                .ofLine(judged(offered, Ranker.LINE_NOTE, evidence, ranker.terms(), MOST_OF_A_LINE));
    }

    private List<Reason> ofMore(
            List<NoteRanker.Noted> notes, NoteRanker ranker, List<Reason> quotes, WhyEvidence evidence)
            throws IOException {
        List<Candidate<NoteRanker.Fit>> ranked = evidence.ofLines()
                ? notes.stream().flatMap(note -> ranker.forLines(note).stream()).toList()
                : notes.stream()
                        .filter(NoteRanker.Noted::ofTheWork)
                        .map(ranker::forWork)
                        .toList();
        Set<String> noted = new HashSet<>();
        for (Candidate<NoteRanker.Fit> each : ranked) {
            noted.add(String.valueOf(
                    commitOf(each.detail().note(), each.detail().noted().family())));
        }
        int most = evidence.ofLines() ? MOST_OF_LINES : MOST_OF_COMMITS;
        return new NotesAndQuotes(ranker.terms(), quotes)
                .ofMore(judged(ranked, Ranker.MAIN_NOTE, evidence, ranker.terms(), most), noted);
    }

    /**
     * The best note for one commit's change of some lines.
     *
     * @param oneThing whether all that was noted for the commit is about this change
     */
    Optional<Reason> ofChange(WhyEvidence change, NoteEvidence code, boolean oneThing) throws IOException {
        List<NoteRanker.Noted> notes = notesOf(code.writers(), code).stream()
                .filter(NoteRanker.Noted::ofTheWork)
                .toList();
        if (notes.isEmpty()) {
            return Optional.empty();
        }
        CodeTerms terms = CodeTerms.of(change.context(), Idf.amongNotes(snapshot));
        NoteRanker ranker = NoteRanker.of(splitter, terms, code.places(), notes, links::homesOf);
        List<Candidate<NoteRanker.Fit>> ranked = notes.stream()
                .map(note -> ranker.forLines(note).orElseGet(() -> ranker.forWork(note)))
                .filter(each -> each.detail().covers() || oneThing || terms.areMentionedBy(each.quote()))
                .toList();
        return judged(ranked, Ranker.MAIN_NOTE, change, terms, 1).stream().findFirst();
    }

    private List<NoteRanker.Noted> notesOn(NoteEvidence code) throws IOException {
        Set<Integer> noted = index.sessions();
        Set<Integer> families = new TreeSet<>(code.writers());
        if (!noted.isEmpty() && !code.places().isEmpty()) {
            CodePlace place = code.places().getFirst();
            int end = Math.min(place.file().size(), place.first() + AROUND);
            for (String line : place.file().subList(Math.max(0, place.first() - 1 - AROUND), end)) {
                if (LineWeights.weight(line) == 1) {
                    families.addAll(index.sessionsOn(Hashes.line(line)));
                }
            }
        }
        families.retainAll(noted);
        return notesOf(families, code);
    }

    private List<NoteRanker.Noted> notesOf(Set<Integer> families, NoteEvidence code) throws IOException {
        List<NoteRanker.Noted> notes = new ArrayList<>();
        for (int family : families) {
            boolean wrote = code.writers().contains(family);
            for (StoredNote note : notesOf(family)) {
                if (allowed.test(note)) {
                    notes.add(new NoteRanker.Noted(note, family, wrote, wrote && isOfTheWork(note, family, code)));
                }
            }
        }
        return notes;
    }

    private boolean isOfTheWork(StoredNote note, int family, NoteEvidence code) throws IOException {
        return note.commit() == null
                ? code.uncommitted()
                : code.commits().contains(note.commit()) || code.commits().contains(commitOf(note, family));
    }

    private List<StoredNote> notesOf(int family) throws IOException {
        if (!byFamily.containsKey(family)) {
            byFamily.put(family, index.of(family));
        }
        return requireNonNull(byFamily.get(family));
    }

    private @Nullable String commitOf(StoredNote note, int family) throws IOException {
        if (!commits.containsKey(family)) {
            commits.put(family, new NoteCommits(standings, links, family, notesOf(family)));
        }
        return requireNonNull(commits.get(family)).of(note);
    }

    /** The best that repeat nothing and are not far behind. Unless the past is asked about, dead ones rank lower. */
    private List<Reason> judged(
            List<Candidate<NoteRanker.Fit>> ranked, Ranker ranker, WhyEvidence evidence, CodeTerms terms, int most)
            throws IOException {
        Map<StoredNote, Standing> known = new HashMap<>();
        List<Candidate<NoteRanker.Fit>> judged = new ArrayList<>();
        int alive = 0;
        for (Candidate<NoteRanker.Fit> each :
                ranked.stream().sorted(Candidate.bestFirst()).toList()) {
            if (alive > most || judged.size() == MOST_JUDGED) {
                break;
            }
            Standing standing = standingOf(each, evidence, terms);
            boolean dead = standing.isDead() && (evidence.current() || !evidence.ofLines());
            known.put(each.detail().note(), standing);
            judged.add(ranker.rerank(each, FeatureVector.NONE.with(Feature.DEAD, dead)));
            alive += dead ? 0 : 1;
        }
        double least = Candidate.bestScore(judged) - ranker.threshold(Threshold.BEHIND_BEST);
        List<Reason> reasons = new ArrayList<>();
        for (Candidate<NoteRanker.Fit> each :
                new Selector<NoteRanker.Fit>(ranker).takeBest(judged, most, other -> other.score() >= least)) {
            reasons.add(reasonOf(
                    each, ranker, terms, requireNonNull(known.get(each.detail().note()))));
        }
        return reasons;
    }

    /** The lookup weighs all of a note's lines, so it may call dead what is said of the one line that is left. */
    private Standing standingOf(Candidate<NoteRanker.Fit> candidate, WhyEvidence evidence, CodeTerms terms)
            throws IOException {
        NoteRanker.Fit fit = candidate.detail();
        Standing standing = standings.of(fit.note(), splitter);
        boolean isInHead = evidence.current()
                && fit.covers()
                && !fit.earlier()
                && fit.noted().ofTheWork();
        boolean namesTheLine = evidence.context().code().lines().count() == 1
                && (terms.areNamedBy(candidate.quote()) || terms.areMentionedBy(candidate.quote()))
                && fit.note().kind() != StoredNote.Kind.OPEN
                && !index.isReplaced(fit.note());
        return isInHead && (namesTheLine || standing.state() == Standing.State.UNKNOWN)
                ? Standing.of(Standing.State.STANDS)
                : standing;
    }

    private Reason reasonOf(Candidate<NoteRanker.Fit> candidate, Ranker ranker, CodeTerms terms, Standing standing)
            throws IOException {
        StoredNote note = candidate.detail().note();
        int family = candidate.detail().noted().family();
        Reason.Note about = Reason.Note.of(note);
        Explanation.Place place = about.cites().getFirst().place();
        return new Reason(
                note.text(),
                Reason.Kind.NOTE,
                null,
                snapshot.session(family).author(),
                place,
                place.time(),
                commitOf(note, family),
                candidate.detail().earlier(),
                terms.marks(note.text()),
                ranker.explain(candidate.features()),
                standing,
                about);
    }
}
