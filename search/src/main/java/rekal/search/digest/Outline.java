package rekal.search.digest;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.CommitMessage;
import rekal.search.quote.Candidate;
import rekal.search.quote.Feature;
import rekal.search.quote.FeatureVector;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Threshold;
import rekal.search.standing.Standing;
import rekal.search.statement.TextTerms;

/** The pieces of work that git has for a range or a time, under which a digest files its statements. For one thread. */
public final class Outline {
    private static final int COMMITS_OF_A_BRANCH = 50;

    private final List<PieceOfWork> listed;
    private final Map<String, Standing> standings;
    private final boolean range;
    private final Map<String, PieceOfWork> pieces = new HashMap<>();
    private final Map<String, CommitMessage> commits = new HashMap<>();
    private final Map<String, Set<String>> termsByText = new HashMap<>();

    /**
     * @param all oldest first. A commit is in only one
     * @param isListed tests whether the page must name a piece, even if no conversation is filed under it
     * @param standings those of the commits, as far as they are known
     * @param range whether the digest tells of the state at the end of these commits
     */
    public Outline(
            List<PieceOfWork> all, Predicate<PieceOfWork> isListed, Map<String, Standing> standings, boolean range) {
        listed = all.stream().filter(isListed).toList();
        this.standings = standings;
        this.range = range;
        for (PieceOfWork piece : all) {
            for (CommitMessage commit : piece.commits()) {
                pieces.put(commit.sha(), piece);
                commits.put(commit.sha(), commit);
            }
        }
    }

    /** For a digest that is of conversations alone. */
    public static Outline none() {
        return new Outline(List.of(), _ -> false, Map.of(), false);
    }

    public List<PieceOfWork> listed() {
        return listed;
    }

    public Optional<PieceOfWork> pieceOf(@Nullable String commit) {
        return Optional.ofNullable(pieces.get(commit));
    }

    /** The place of a commit's piece of work among those that are listed. Any other comes last. */
    int rankOf(@Nullable String commit) {
        return pieceOf(commit).map(listed::indexOf).filter(rank -> rank >= 0).orElse(listed.size());
    }

    /** Whether it is a range that looks like the work of one branch, and not like a stretch of the main one. */
    boolean isOfOneBranch() {
        return range
                && listed.size() <= COMMITS_OF_A_BRANCH
                && listed.stream()
                                .filter(piece -> piece.kind() != PieceOfWork.Kind.COMMIT)
                                .count()
                        <= 1;
    }

    Standing standingOf(@Nullable String commit) {
        return commit == null ? Standing.UNKNOWN : standings.getOrDefault(commit, Standing.UNKNOWN);
    }

    /** Whether the range itself replaced something. */
    boolean undid(Standing standing) {
        return range && commits.containsKey(standing.commit());
    }

    /** The commit that a quote belongs to: the likeliest by its place, unless another's message has clearly more of its words. */
    Optional<String> commitOf(Quote quote, TurnRange.Leads leads) {
        String best = leads.likeliest();
        double most = Math.max(shareIn(best, quote), Ranker.DIGEST.threshold(Threshold.ON_THE_TOPIC));
        for (String other : leads.possible()) {
            double share = shareIn(other, quote);
            if (share > most) {
                best = other;
                most = share;
            }
        }
        return Optional.ofNullable(best).filter(commits::containsKey);
    }

    /** The share of a quote's terms that a commit's message has. */
    double shareIn(@Nullable String sha, Quote quote) {
        CommitMessage commit = commits.get(sha);
        return commit == null ? 0 : WorkDone.retold(quote, termsOf(commit.subject() + "\n" + commit.body()));
    }

    /** How central a quote is to its piece of work. A commit's subject counts as part of a quote from its message. */
    FeatureVector placeOf(Candidate<Said> candidate) {
        Point point = candidate.detail().point();
        CommitMessage commit = commits.get(point.commit());
        Set<String> title =
                termsOf(pieceOf(point.commit()).map(PieceOfWork::title).orElse(""));
        Set<String> subject = termsOf(commit != null && point.isOfAMessage() ? commit.subject() : "");
        long shared = title.stream()
                .filter(term ->
                        subject.contains(term) || candidate.quote().terms().contains(term))
                .count();
        List<String> own = pieceOf(point.commit()).stream()
                .flatMap(piece -> piece.commits().stream())
                .filter(each -> !each.isMerge())
                .map(CommitMessage::sha)
                .limit(2)
                .toList();
        return FeatureVector.NONE
                .with(Feature.COMMIT_SUBJECT, (double) shared / (title.size() + 1))
                .with(Feature.FIRST_COMMIT, own.size() > 1 && own.getFirst().equals(point.commit()));
    }

    /** Whether a quote says no more than the subject of its commit, or than the title of that one's piece of work. */
    boolean isOnlyTheSubject(Quote quote, @Nullable String sha) {
        CommitMessage commit = commits.get(sha);
        return commit != null
                && (repeats(quote, commit.subject())
                        || pieceOf(sha)
                                .filter(piece -> repeats(quote, piece.title()))
                                .isPresent());
    }

    boolean repeats(Quote quote, String subject) {
        return TextTerms.shared(quote.terms(), termsOf(subject))
                > Ranker.DIGEST.threshold(Threshold.REPEATS) * quote.terms().size();
    }

    private Set<String> termsOf(String text) {
        return termsByText.computeIfAbsent(text, TextTerms::of);
    }
}
