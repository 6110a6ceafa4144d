package rekal.engine.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rekal.capture.AsyncTask;
import rekal.capture.RekalException;
import rekal.capture.git.AuthorNames;
import rekal.capture.git.History;
import rekal.capture.git.Repository;
import rekal.capture.ledger.Activity;
import rekal.capture.store.FileMutex;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.engine.core.ReadView;
import rekal.index.link.Links;
import rekal.search.report.Period;
import rekal.search.report.Profile;
import rekal.search.report.ProfileUpdater;
import rekal.search.report.Report;
import rekal.search.report.ReportBuilder;
import rekal.search.report.SubjectHistory;

/** Reports on the history of the caller's HEAD. {@code folder} has a folder for each subject. A null author is the whole repository. */
public record Reports(ReadView view, Path folder) {
    /** Keeps the reports' files in the store. */
    public Reports(ReadView view) {
        this(view, Store.of(view.repository()).reports());
    }

    /** Reads the commits that are new, saving each, and adds everything up. With {@code only}, the report has that one period. */
    public Report run(@Nullable String author, Period period, @Nullable String only) {
        Repository repository = view.repository();
        Store store = Store.of(repository);
        AsyncTask<Ancestry> walking = AsyncTask.start(() -> new Ancestry(repository));
        AsyncTask<String> naming = AsyncTask.start(() -> subject(author, walking.result()));
        // The ledger takes as long to open as a long history takes to add up.
        AsyncTask<Activity> activity = AsyncTask.start(() -> view.ledger(ledger ->
                Activity.of(ledger, email -> author == null || walking.result().isSamePerson(email, naming.result()))));
        Ancestry ancestry = walking.result();
        String subject = naming.result();
        int[] own = ancestry.commitsOf(subject);
        try (FileMutex.Held _ = store.lock(Store.Lock.REPORTS).exclusive();
                Profile profile = profile(subject)) {
            new ProfileUpdater(profile, ancestry.graph(), repository).update(own, view.progress());
            SubjectHistory commits = new SubjectHistory(profile, ancestry.graph(), own);
            Links links = view.allLinks().links();
            ReportBuilder builder = new ReportBuilder(
                    commits,
                    activity.result(),
                    commits.authorship(new History(repository), ancestry.head(), view.catalog(), links),
                    repository.settings());
            Report quarters = builder.report(subject, ancestry.head(), Period.QUARTER, null);
            if (own.length > 0) {
                profile.finish(ancestry.head());
                profile.writeQuarters(quarters);
            }
            return period == Period.QUARTER && only == null
                    ? quarters
                    : builder.report(subject, ancestry.head(), period, only);
        }
    }

    public ReportState check(@Nullable String author) {
        Ancestry ancestry = new Ancestry(view.repository());
        try (Profile profile = profile(subject(author, ancestry))) {
            return stateOf(profile, ancestry);
        }
    }

    /** The state of every subject that has a report. */
    public List<ReportState> status() {
        Ancestry ancestry = new Ancestry(view.repository());
        return SafeFiles.list(folder).stream()
                .filter(subject -> Files.exists(subject.resolve(Profile.FILE)))
                .map(subject -> stateOf(
                        new Profile(subject, subject.getFileName().toString(), Store.of(view.repository())), ancestry))
                .toList();
    }

    private ReportState stateOf(Profile profile, Ancestry ancestry) {
        int unread = new ProfileUpdater(profile, ancestry.graph(), view.repository())
                .unread(ancestry.commitsOf(profile.subject()))
                .size();
        boolean rewritten = !profile.lastSha().isEmpty() && !ancestry.has(profile.lastSha());
        ReportState.State state = unread == 0 ? ReportState.State.CURRENT : ReportState.State.INCREMENTAL;
        if (profile.lastSha().isEmpty() || rewritten) {
            state = ReportState.State.FRESH;
        }
        return new ReportState(profile.subject(), state, profile.lastSha(), profile.lastAnalyzed(), unread, rewritten);
    }

    private String subject(@Nullable String author, Ancestry ancestry) {
        if (author == null) {
            return Ancestry.EVERYONE;
        }
        if (author.indexOf('@') > 0) {
            return ancestry.canonical(author.strip());
        }
        List<String> addresses = new AuthorNames(view.repository())
                .named(author).stream().map(ancestry::canonical).distinct().toList();
        if (addresses.size() == 1) {
            return addresses.getFirst();
        }
        throw new RekalException(
                addresses.isEmpty()
                        ? "--author takes a whole email address, or an author's name. 'git shortlog -se' lists them."
                        : "'" + author + "' may be " + String.join(" or ", addresses)
                                + ". Give one of those addresses.");
    }

    private Profile profile(String subject) {
        String name = URLEncoder.encode(subject, UTF_8).replace("%40", "@").replace("%2B", "+");
        return new Profile(folder.resolve(name), subject, Store.of(view.repository()));
    }
}
