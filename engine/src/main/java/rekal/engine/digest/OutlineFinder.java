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
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.AsyncTask;
import rekal.capture.Limit;
import rekal.capture.git.CommitLog;
import rekal.capture.git.MergeSubject;
import rekal.capture.git.Repository;
import rekal.capture.redact.Redactor;
import rekal.search.Filters;
import rekal.search.digest.Outline;
import rekal.search.digest.Piece;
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
     */
    record Found(
            Supplier<Outline> outline,
            Set<String> unmerged,
            String title,
            @Nullable RangeEnd end,
            List<String> notes) {
        static Found none() {
            return new Found(Outline::none, Set.of(), "", null, List.of());
        }
    }

    private static final int LONGEST_TITLE = 100;

    /** Work of a time is looked for among the merges up to so long after it. */
    private static final Duration MERGED_WITHIN = Duration.ofDays(30);

    private final Repository repository;
    private final Splitter splitter;
    private final boolean listed;
    private final CommitLog log;
    private final Redactor redactor;
    private final BranchWalk walk = new BranchWalk();
    private final List<String> notes = new ArrayList<>();
    private Map<String, Standing> standings = new HashMap<>();

    /** Unless the pieces are to be {@code listed}, they only serve to file statements under. */
    OutlineFinder(Repository repository, Splitter splitter, boolean listed) {
        this.repository = repository;
        this.splitter = splitter;
        this.listed = listed;
        log = new CommitLog(repository);
        redactor = Redactor.of(repository);
    }

    /** For some commits, oldest first. If they are a {@code merge} and its branch, the pieces of work are that branch's own. */
    Found ofCommits(List<String> hashes, boolean merge, boolean passedOn) {
        List<CommitLog.Entry> commits = withinLimit(log.of(hashes.reversed().stream()
                .limit(Limit.DIGEST_COMMITS.most() + 1)
                .toList()));
        Set<String> parents =
                commits.stream().flatMap(commit -> commit.parents().stream()).collect(Collectors.toSet());
        List<CommitLog.Entry> tips = commits.stream()
                .filter(commit -> !parents.contains(commit.sha()))
                .toList();
        walk.add(commits);
        String title = "";
        if (merge && tips.size() == 1 && commits.size() > 1) {
            CommitLog.Entry tip = tips.getFirst();
            tip.parents().forEach(walk::mainline);
            String branch =
                    MergeSubject.of(tip.subject()).map(MergeSubject::branch).orElse("");
            title = pieceOf(new BranchWalk.Group(Piece.Kind.MERGED, branch, List.of(tip)))
                    .heading();
        } else {
            tips.forEach(tip -> walk.mainline(tip.sha()));
        }
        RangeEnd end =
                tips.size() == 1 ? RangeEnd.of(repository, tips.getFirst().sha(), passedOn) : null;
        return found(title, end, _ -> true, () -> {
            if (end != null) {
                judge(walk.order(), end.commit(), end.isBehindHead() ? "HEAD" : end.commit());
                standings.replaceAll((_, standing) -> end.shown(standing));
            }
        });
    }

    /** What came into the main branch in a time, and what other branches gained in it. */
    Found ofTime(Instant since, @Nullable Instant until) {
        List<CommitLog.Branch> branches = new ArrayList<>(log.branches());
        repository.headCommit().ifPresent(head -> branches.add(new CommitLog.Branch("HEAD", head, Instant.MAX, false)));
        Optional<CommitLog.Branch> main = branches.stream()
                .filter(branch -> branch.isDefault() || TurnRange.isTrunk(branch.name()))
                .min(Comparator.comparing(branch -> !branch.isDefault()));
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
            read(Stream.concat(Stream.of(commit), before.map(base -> "^" + base).stream()), Instant.EPOCH);
            walk.mainline(commit);
        });

        List<CommitLog.Branch> others = branches.stream()
                .filter(branch -> !branch.tip().equals(tip) && !branch.time().isBefore(since))
                .toList();
        if (!others.isEmpty()) {
            read(Stream.concat(others.stream().map(CommitLog.Branch::tip), Stream.of("^" + tip)), since);
        }
        String name = main.get().name();
        others.stream().filter(branch -> branch.name().equals(name)).forEach(branch -> walk.mainline(branch.tip()));
        // What another branch removes is still there, so only the main branch's own commits are judged.
        List<CommitLog.Entry> landed = walk.order();
        // A branch that another builds on has the older tip, and keeps its own commits.
        for (CommitLog.Branch branch : others.stream()
                .sorted(Comparator.comparing(CommitLog.Branch::time))
                .toList()) {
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
                piece -> piece.commits().stream().anyMatch(commit -> time.includes(commit.time())),
                () -> last.ifPresent(commit -> judge(landed, commit, tip)));
    }

    private void read(Stream<String> revisions, Instant since) {
        walk.add(withinLimit(log.newest(revisions.toList(), since, Limit.DIGEST_COMMITS.most() + 1)));
    }

    private List<CommitLog.Entry> withinLimit(List<CommitLog.Entry> newestFirst) {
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
    private void judge(List<CommitLog.Entry> own, String last, String asOf) {
        if (!listed) {
            return;
        }
        List<CommitLog.Entry> later = last.equals(asOf)
                ? List.of()
                : log.newest(List.of(asOf, "^" + last), Instant.EPOCH, CommitStandings.MOST_COMMITS + 1L);
        boolean whole = later.size() <= CommitStandings.MOST_COMMITS;
        List<CommitLog.Entry> read =
                new ArrayList<>(own.subList(Math.max(0, own.size() - CommitStandings.MOST_COMMITS), own.size()));
        if (whole) {
            later.reversed().forEach(commit -> read.add(commit.rewritten(redactor::redact)));
        }
        standings = CommitStandings.of(repository, read);
        standings.values().removeIf(standing -> !whole && !standing.isDead());
    }

    /** {@code judging} reads diffs, and so runs beside the caller's work. */
    private Found found(String title, @Nullable RangeEnd end, Predicate<Piece> inQuestion, Runnable judging) {
        AsyncTask<Outline> outline = AsyncTask.start(() -> {
            judging.run();
            List<Piece> pieces = walk.groups().stream().map(this::pieceOf).toList();
            return new Outline(pieces, inQuestion.and(_ -> listed), standings, end != null);
        });
        Set<String> unmerged = walk.groups().stream()
                .filter(group -> group.kind() == Piece.Kind.UNMERGED)
                .flatMap(group -> group.commits().stream())
                .map(CommitLog.Entry::sha)
                .collect(Collectors.toSet());
        return new Found(outline::result, unmerged, title, end, notes);
    }

    private Piece pieceOf(BranchWalk.Group group) {
        CommitLog.Entry last = group.commits().getLast();
        String hash = CommitLog.Entry.shorten(last.sha());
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
        return new Piece(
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
                                (CommitLog.Entry commit) -> standingOf(commit).isDead())
                        .thenComparing(commit ->
                                splitter.unsplit(TurnRef.NONE, commit.subject()).is(Label.CHORE)))
                .map(CommitLog.Entry::subject)
                .orElse("");
    }

    /** A piece of work stands while any of its commits does. */
    private Standing standingOf(BranchWalk.Group group) {
        Standing ofTheLast = standingOf(group.commits().getLast());
        return ofTheLast.isDead() && group.commits().getLast().isMerge()
                ? ofTheLast
                : group.commits().reversed().stream()
                        .map(this::standingOf)
                        .filter(standing -> !standing.equals(Standing.UNKNOWN))
                        .min(Comparator.comparing(Standing::isDead))
                        .orElse(Standing.UNKNOWN);
    }

    private Standing standingOf(CommitLog.Entry commit) {
        return standings.getOrDefault(commit.sha(), Standing.UNKNOWN);
    }
}
