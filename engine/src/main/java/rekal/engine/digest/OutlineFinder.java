package rekal.engine.digest;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rekal.capture.AsyncTask;
import rekal.capture.Limit;
import rekal.capture.git.Branch;
import rekal.capture.git.CommitMessage;
import rekal.capture.git.MergeSubject;
import rekal.capture.git.MessageReader;
import rekal.capture.git.ProjectBranches;
import rekal.capture.git.Repository;
import rekal.capture.git.Revisions;
import rekal.capture.redact.Redactor;
import rekal.engine.share.SharedSubjects;
import rekal.search.Filters;
import rekal.search.digest.Outline;
import rekal.search.digest.PieceOfWork;
import rekal.search.digest.TurnRange;
import rekal.search.quote.Shortener;
import rekal.search.standing.Standing;
import rekal.search.statement.Label;
import rekal.search.statement.Splitter;
import rekal.search.statement.TextTerms;
import rekal.search.statement.TurnRef;

/** Reads the pieces of work of a range or of a time from git. All their texts are redacted. For one request. */
final class OutlineFinder {
    /**
     * @param outline waits until the commits' diffs have been read
     * @param unmerged the commits that only an unmerged branch has
     * @param title names a merged branch whose commits these are; else it is empty
     * @param end null for a time, and for a range with several ends
     * @param shown takes out of a standing what the digest must not tell
     */
    record Found(
            Supplier<Outline> outline,
            Set<String> unmerged,
            String title,
            @Nullable RangeEnd end,
            UnaryOperator<Standing> shown,
            List<String> notes) {
        static Found none() {
            return new Found(Outline::none, Set.of(), "", null, UnaryOperator.identity(), List.of());
        }
    }

    private static final int LONGEST_TITLE = 100;

    /** Work of a time is looked for among the merges up to so long after it. */
    private static final Duration MERGED_WITHIN = Duration.ofDays(30);

    private final Repository repository;
    private final Splitter splitter;
    private final boolean listed;
    private final MessageReader log;
    private final Redactor redactor;
    private final BranchWalk walk = new BranchWalk();
    private final List<String> notes = new ArrayList<>();
    private Map<String, Standing> standings = new HashMap<>();

    /** Unless the pieces are to be {@code listed}, they only serve to file statements under. */
    OutlineFinder(Repository repository, Splitter splitter, boolean listed) {
        this.repository = repository;
        this.splitter = splitter;
        this.listed = listed;
        log = new MessageReader(repository);
        redactor = Redactor.forShowing(repository);
    }

    /** For some commits, oldest first. If they are a {@code merge} and its branch, the pieces of work are that branch's own. */
    Found ofCommits(List<String> hashes, boolean merge, boolean passedOn) {
        List<CommitMessage> commits = withinLimit(log.of(hashes.reversed().stream()
                .limit(Limit.DIGEST_COMMITS.most() + 1)
                .toList()));
        Set<String> parents =
                commits.stream().flatMap(commit -> commit.parents().stream()).collect(Collectors.toSet());
        List<CommitMessage> tips = commits.stream()
                .filter(commit -> !parents.contains(commit.sha()))
                .toList();
        walk.add(commits);
        String title = "";
        if (merge && tips.size() == 1 && commits.size() > 1) {
            CommitMessage tip = tips.getFirst();
            tip.parents().forEach(walk::mainline);
            String branch =
                    MergeSubject.of(tip.subject()).map(MergeSubject::branch).orElse("");
            title = pieceOf(new BranchWalk.Group(PieceOfWork.Kind.MERGED, branch, List.of(tip)))
                    .heading();
        } else {
            tips.forEach(tip -> walk.mainline(tip.sha()));
        }
        RangeEnd end =
                tips.size() == 1 ? RangeEnd.of(repository, tips.getFirst().sha()) : null;
        UnaryOperator<Standing> shown =
                passedOn ? new SharedSubjects(repository, hashes)::shown : UnaryOperator.identity();
        return found(title, end, shown, _ -> true, () -> {
            if (end != null) {
                judge(walk.order(), end.commit(), end.isBehindHead() ? "HEAD" : end.commit());
                standings.replaceAll((_, standing) -> shown.apply(standing));
            }
        });
    }

    /** What came into the main branch in a time, and what other branches gained in it. */
    Found ofTime(Instant since, @Nullable Instant until) {
        List<Branch> branches = new ArrayList<>(Branch.allOf(repository));
        Optional<String> head = repository.headCommit();
        head.ifPresent(commit -> branches.add(new Branch("HEAD", commit, Instant.MAX, false)));
        // A trunk of another name, such as dev, may have been left long ago.
        Optional<Branch> main = branches.stream()
                .filter(branch -> branch.isDefault() || TurnRange.isTrunk(branch.name()))
                .min(Comparator.comparing((Branch branch) -> !branch.isDefault())
                        .thenComparing(branch -> branch.name().equals("HEAD"))
                        .thenComparing(branch -> !head.equals(Optional.of(branch.tip())))
                        .thenComparing(Branch::time, Comparator.reverseOrder()));
        if (main.isEmpty()) {
            return Found.none();
        }
        String tip = main.get().tip();
        Optional<String> last = until == null || until.isAfter(Instant.now())
                ? Optional.of(tip)
                : log.stateAt(tip, until.plus(MERGED_WITHIN));
        last.ifPresent(commit -> {
            Optional<String> before =
                    since.isAfter(Instant.EPOCH) ? log.stateAt(commit, since.minusSeconds(1)) : Optional.empty();
            read(List.of(commit), before.map(Set::of).orElse(Set.of()), Instant.EPOCH);
            walk.mainline(commit);
        });

        List<Branch> others = ofTheProject(branches.stream()
                .filter(branch -> !branch.tip().equals(tip) && !branch.time().isBefore(since))
                .toList());
        read(others.stream().map(Branch::tip).toList(), Set.of(tip), since);
        String name = main.get().name();
        others.stream().filter(branch -> branch.name().equals(name)).forEach(branch -> walk.mainline(branch.tip()));
        // What another branch removes is still there, so each branch is judged by its own commits.
        List<CommitMessage> landed = walk.order();
        // A branch that another builds on has the older tip, and keeps its own commits.
        for (Branch branch :
                others.stream().sorted(Comparator.comparing(Branch::time)).toList()) {
            if (TurnRange.isTrunk(branch.name())) {
                walk.mainline(branch.tip());
            } else {
                walk.unmerged(redactor.redact(branch.name()), branch.tip());
            }
        }
        Filters time = Filters.NONE.between(since, until);
        return found(
                "",
                null,
                UnaryOperator.identity(),
                piece -> piece.commits().stream().anyMatch(commit -> time.includes(commit.committed())),
                () -> {
                    last.ifPresent(commit -> judge(landed, commit, tip));
                    judgeUnmerged();
                });
    }

    /** Other tools keep their records, or a built site, on branches that share no commit with the project. */
    private List<Branch> ofTheProject(List<Branch> branches) {
        Set<String> tips = branches.isEmpty()
                ? Set.of()
                : ProjectBranches.NONE.updated(repository).tips();
        return branches.stream().filter(branch -> tips.contains(branch.tip())).toList();
    }

    /** Marks what each unmerged branch undid of its own work. */
    private void judgeUnmerged() {
        int left = listed ? CommitStandings.MOST_COMMITS : 0;
        for (BranchWalk.Group group : walk.groups().reversed()) {
            List<CommitMessage> commits = group.commits();
            if (group.kind() == PieceOfWork.Kind.UNMERGED && commits.size() > 1 && commits.size() <= left) {
                left -= commits.size();
                Map<String, Standing> own = CommitStandings.of(repository, commits);
                own.values().removeIf(standing -> !standing.isDead());
                standings.putAll(own);
            }
        }
    }

    private void read(List<String> from, Set<String> except, Instant since) {
        int most = Math.toIntExact(Limit.DIGEST_COMMITS.most() + 1);
        walk.add(withinLimit(log.newest(most, from, except, since).orElse(List.of())));
    }

    private List<CommitMessage> withinLimit(List<CommitMessage> newestFirst) {
        if (listed && notes.isEmpty() && newestFirst.size() > Limit.DIGEST_COMMITS.most()) {
            notes.add("the oldest commits are left out: they are past the limit of "
                    + Limit.DIGEST_COMMITS.description() + ".");
        }
        return newestFirst.stream()
                .limit(Limit.DIGEST_COMMITS.most())
                .map(commit -> commit.rewritten(redactor::redact))
                .toList();
    }

    /** Judges some commits, which end in {@code last}, as of a later one. If that is too far off, none is known to stand. */
    private void judge(List<CommitMessage> own, String last, String asOf) {
        if (!listed) {
            return;
        }
        List<CommitMessage> later = last.equals(asOf)
                ? List.of()
                : log.newest(CommitStandings.MOST_COMMITS + 1, List.of(asOf), Set.of(last))
                        .orElse(List.of());
        boolean whole = later.size() <= CommitStandings.MOST_COMMITS;
        List<CommitMessage> read =
                new ArrayList<>(own.subList(Math.max(0, own.size() - CommitStandings.MOST_COMMITS), own.size()));
        if (whole) {
            later.reversed().forEach(commit -> read.add(commit.rewritten(redactor::redact)));
        }
        standings = CommitStandings.of(repository, read);
        standings.values().removeIf(standing -> !whole && !standing.isDead());
    }

    /** {@code judging} reads diffs, and so runs beside the caller's work. */
    private Found found(
            String title,
            @Nullable RangeEnd end,
            UnaryOperator<Standing> shown,
            Predicate<PieceOfWork> inQuestion,
            Runnable judging) {
        AsyncTask<Outline> outline = AsyncTask.start(() -> {
            judging.run();
            List<PieceOfWork> pieces = walk.groups().stream().map(this::pieceOf).toList();
            return new Outline(pieces, inQuestion.and(_ -> listed), standings, end != null);
        });
        Set<String> unmerged = walk.groups().stream()
                .filter(group -> group.kind() == PieceOfWork.Kind.UNMERGED)
                .flatMap(group -> group.commits().stream())
                .map(CommitMessage::sha)
                .collect(Collectors.toSet());
        return new Found(outline::result, unmerged, title, end, shown, notes);
    }

    private PieceOfWork pieceOf(BranchWalk.Group group) {
        CommitMessage last = group.commits().getLast();
        String hash = Revisions.shorten(last.sha());
        Optional<MergeSubject> merge = MergeSubject.of(last.subject()).filter(_ -> last.isMerge());
        String title = switch (group.kind()) {
            case COMMIT -> last.subject();
            case UNMERGED -> firstSubjectOf(group);
            // A host puts the title of the pull request into the body. It may only repeat the branch's name.
            case MERGED ->
                merge.isEmpty()
                        ? last.subject()
                        : last.prose()
                                .lines()
                                .findFirst()
                                .filter(line -> !TextTerms.of(group.branch()).containsAll(TextTerms.of(line)))
                                .orElseGet(() -> firstSubjectOf(group));
        };
        String detail = switch (group.kind()) {
            case COMMIT -> "";
            case UNMERGED -> "not merged, at " + hash;
            case MERGED ->
                merge.map(MergeSubject::request)
                        .filter(request -> !request.isEmpty())
                        .map(request -> "#" + request)
                        .orElse("merged in " + hash);
        };
        return new PieceOfWork(
                group.kind(),
                group.branch().isEmpty() ? hash : group.branch(),
                title.length() <= LONGEST_TITLE ? title : Shortener.of(title, LONGEST_TITLE),
                detail,
                group.commits(),
                standingOf(group));
    }

    /** That of its first commit which stands and is not about upkeep, if it has one. */
    private String firstSubjectOf(BranchWalk.Group group) {
        return group.commits().stream()
                .filter(commit -> !commit.isMerge())
                .min(Comparator.comparing(
                                (CommitMessage commit) -> standingOf(commit).isDead())
                        .thenComparing(commit ->
                                splitter.unsplit(TurnRef.NONE, commit.subject()).is(Label.CHORE)))
                .map(CommitMessage::subject)
                .orElse("");
    }

    /** A piece of work stands while any of its commits does. The heading of an unmerged one says that it does not yet. */
    private Standing standingOf(BranchWalk.Group group) {
        if (group.kind() == PieceOfWork.Kind.UNMERGED) {
            return Standing.UNKNOWN;
        }
        Standing ofTheLast = standingOf(group.commits().getLast());
        return ofTheLast.isDead() && group.commits().getLast().isMerge()
                ? ofTheLast
                : group.commits().reversed().stream()
                        .map(this::standingOf)
                        .filter(standing -> !standing.equals(Standing.UNKNOWN))
                        .min(Comparator.comparing(Standing::isDead))
                        .orElse(Standing.UNKNOWN);
    }

    private Standing standingOf(CommitMessage commit) {
        return standings.getOrDefault(commit.sha(), Standing.UNKNOWN);
    }
}
