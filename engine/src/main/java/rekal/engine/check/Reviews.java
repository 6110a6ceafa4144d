package rekal.engine.check;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import rekal.capture.ledger.StoredNote;
import rekal.capture.redact.Redactor;
import rekal.engine.core.ReadView;
import rekal.engine.digest.Digests;
import rekal.engine.share.CommitTurns;
import rekal.index.link.LinkedCommit;
import rekal.index.link.Links;
import rekal.search.check.Audience;
import rekal.search.check.Baseline;
import rekal.search.check.Finding;
import rekal.search.digest.ReviewBlock;
import rekal.search.digest.ReviewSummary;
import rekal.search.why.Explanation;
import rekal.search.why.Reason;

/** Makes what a reviewer reads on a pull request. It has only what {@code push} would share once the change's commits are pushed. */
public record Reviews(ReadView view) {
    /** A turn is mostly shared with the next commit of its session, and sometimes with one soon after. */
    private static final int COMMITS_OF_A_TURN = 3;

    /**
     * A check, and the block that is made of it.
     *
     * @param markdown empty if there is nothing to tell
     * @param notes for the user, and not for the reviewer
     */
    public record Review(CheckReport report, String markdown, List<String> notes) {}

    public Review of(CheckRequest request) {
        Checks checks = new Checks(view);
        Diff diff = checks.diffOf(request);
        List<Finding> shared = checks.examine(diff)
                .map(change -> sharedFindings(change, diff, checks))
                .orElse(List.of());
        Redactor redactor = Redactor.of(view.repository());
        CheckReport report = CheckReport.of(
                diff.files().size(),
                shared.stream()
                        .map(finding -> finding.rewritten(redactor::redact))
                        .toList(),
                request.limit());
        ReviewSummary summary = diff.range().map(new Digests(view)::forReview).orElse(ReviewSummary.NONE);
        return new Review(report, ReviewBlock.markdown(summary, sectionsOf(report, redactor)), summary.notes());
    }

    private List<Finding> sharedFindings(Checks.Examined change, Diff diff, Checks checks) {
        List<Finding> own = checks.findingsOf(change, Audience.OWNER);
        // Asking the gate about every turn would take long, so it is asked about those that would be quoted.
        return own.isEmpty()
                ? own
                : checks.findingsOf(
                        change, audienceFor(own, diff, change.provenance().links()));
    }

    /** Lets through what is shared with the commits behind some findings. */
    private Audience audienceFor(List<Finding> findings, Diff diff, Links links) {
        Map<String, Set<Integer>> turns = new HashMap<>();
        List<Predicate<StoredNote>> notes = new ArrayList<>();
        commitsBehind(findings, diff, links).forEach((commit, sessions) -> {
            for (CommitTurns passing : CommitTurns.behind(
                            commit, CommitTurns.Use.PASSING_ON, session -> sessions.contains(session.id()), view)
                    .sessions()) {
                turns.computeIfAbsent(passing.session().id(), _ -> new HashSet<>())
                        .addAll(passing.unchanged());
                notes.add(passing.allows());
            }
        });
        return new Audience(
                _ -> true,
                turn -> turns.getOrDefault(turn.source(), Set.of()).contains(turn.index()),
                note -> notes.stream().anyMatch(allows -> allows.test(note)));
    }

    /** The commits up to the change's last one that the quoted turns may have led to, each with the ids of those turns' families. */
    private Map<String, Set<String>> commitsBehind(List<Finding> findings, Diff diff, Links links) {
        Baseline pushed = new Baseline(view.repository(), diff.head());
        List<Reason> said = findings.stream()
                .flatMap(finding -> Stream.concat(Stream.of(finding.reason()), Stream.ofNullable(finding.reversal())))
                .toList();
        return view.index((snapshot, _) -> {
            Map<String, Set<String>> commits = new TreeMap<>();
            for (Reason reason : said) {
                Explanation.Place place = reason.place();
                Optional<Integer> member = place == null ? Optional.empty() : snapshot.numberOf(place.sessionId());
                if (member.isPresent()) {
                    int family = snapshot.families().root(member.get());
                    String id = snapshot.session(family).id();
                    near(links.commitsOf(family), requireNonNullElse(reason.time(), Instant.EPOCH))
                            .filter(pushed::includes)
                            .forEach(commit -> commits.computeIfAbsent(commit, _ -> new HashSet<>())
                                    .add(id));
                }
            }
            return commits;
        });
    }

    /** The last commit before a time, since a summary follows its commit, and the first few after it. */
    private static Stream<String> near(List<LinkedCommit> commits, Instant time) {
        int next = (int) commits.stream()
                .filter(commit -> commit.authored() < time.toEpochMilli())
                .count();
        return commits.subList(Math.max(0, next - 1), Math.min(commits.size(), next + COMMITS_OF_A_TURN)).stream()
                .map(LinkedCommit::sha);
    }

    private static List<ReviewBlock.Section> sectionsOf(CheckReport report, Redactor redactor) {
        Function<Stream<Finding>, List<ReviewBlock.Line>> lines =
                findings -> findings.map(finding -> lineOf(finding, redactor)).toList();
        return List.of(
                new ReviewBlock.Section(
                        "Goes against",
                        lines.apply(report.findings().stream().filter(each -> each.kind() != Finding.Kind.OPEN))),
                new ReviewBlock.Section("Knowingly reverses", lines.apply(report.decisions().stream())),
                new ReviewBlock.Section(
                        "Loose ends",
                        lines.apply(report.findings().stream().filter(each -> each.kind() == Finding.Kind.OPEN))));
    }

    private static ReviewBlock.Line lineOf(Finding finding, Redactor redactor) {
        Reason reason = finding.reason();
        Explanation.Place place = reason.place();
        String opening = switch (finding.kind()) {
            case UNDOES -> "undoes what was written for this reason: ";
            case BRINGS_BACK ->
                finding.commit() == null ? "adds what was turned down: " : "brings back what was removed: ";
            case OPEN -> "";
        };
        return new ReviewBlock.Line(
                opening + reason.text(),
                redactor.redact(finding.path()) + ":" + finding.line(),
                finding.commit(),
                place == null ? null : new ReviewBlock.Turn(place.sessionId(), place.turn()),
                reason.note() != null);
    }
}
