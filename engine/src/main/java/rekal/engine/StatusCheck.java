package rekal.engine;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import rekal.agents.Agents;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.git.Settings;
import rekal.capture.ingest.DriftReport;
import rekal.capture.ingest.OtherPaths;
import rekal.capture.ingest.Survey;
import rekal.capture.ledger.FileState;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerCounts;
import rekal.capture.reader.Position;
import rekal.capture.redact.ForgottenSecrets;
import rekal.capture.store.Store;
import rekal.engine.agents.Registrar;
import rekal.engine.checkpoint.CommitQueue;
import rekal.engine.checkpoint.Journal;
import rekal.engine.checkpoint.WorkerFiles;
import rekal.engine.copy.CopyWriter;
import rekal.engine.core.Engine;
import rekal.engine.core.ReadView;
import rekal.engine.hook.TeamSessions;
import rekal.engine.integrity.ExpirySchedule;
import rekal.engine.migration.Leftovers;
import rekal.engine.model.ModelLookup;
import rekal.engine.notes.NoteStatus;
import rekal.engine.policy.PolicyStatus;
import rekal.engine.policy.SettingStatus;
import rekal.engine.restore.Restorer;
import rekal.engine.setup.Hook;
import rekal.engine.setup.HookScript;
import rekal.engine.setup.HookState;
import rekal.engine.setup.Hooks;
import rekal.engine.setup.LargeFiles;
import rekal.engine.share.Sharing;
import rekal.engine.share.Withdrawals;
import rekal.index.vector.VectorCoverage;
import rekal.index.vector.Vectors;
import rekal.models.LocalModel;

/** Looks a store over. A part that cannot be read becomes a problem, and the rest is still reported. */
public final class StatusCheck {
    private static final int MAX_NAMED_FILES = 5;

    private final Repository repository;
    private final Store store;
    private final Engine engine;
    private final ReadView view;
    private final List<String> problems = new ArrayList<>();
    private final Map<String, Long> sessionsOf = new HashMap<>();
    private final List<String> unsurveyed = new ArrayList<>();
    private final Map<String, FileState> drifted = new HashMap<>();
    private long sessions;
    private long turns;
    private long damaged;

    public StatusCheck(Engine engine) {
        this.engine = engine;
        view = engine.read(Progress.NONE);
        repository = engine.repository();
        store = engine.store();
    }

    public Status run() {
        Settings settings = repository.settings();
        ModelLookup models = ModelLookup.of(repository);
        try {
            Settings.Recall _ = settings.recall();
        } catch (RekalException wrong) {
            problems.add(RekalException.reason(wrong));
        }
        VectorCoverage coverage = new VectorCoverage(0, 0);
        List<Status.Agent> agents = List.of();
        NoteStatus notes = NoteStatus.UNKNOWN;
        try {
            Set<String> captured = view.ledger(this::readLedger);
            coverage = coverage(models.find());
            agents = agents(captured);
            checkCopies();
            checkRecall(settings);
            new ExpirySchedule(repository).problem(Instant.now()).ifPresent(problems::add);
            problems.addAll(OtherPaths.problems(repository, Agents.ALL, captured));
            new Sharing(engine)
                    .awaitingRetraction()
                    .forEach(remote -> problems.add(
                            remote + " still has text that was forgotten or has expired. 'rekal push' takes it back."));
            problems.addAll(Withdrawals.problems(repository));
            problems.addAll(new Sharing(engine).goneRefs());
            new ForgottenSecrets(store, repository.environment().home())
                    .problem()
                    .ifPresent(problems::add);
            notes = NoteStatus.of(view, problems::add);
        } catch (RekalException failure) {
            problems.add(String.valueOf(failure.getMessage()).replace('\n', ' '));
        }
        Upkeep.beforeStatus(repository).ifPresent(problems::add);
        problems.addAll(PolicyStatus.problems(repository));
        LargeFiles.problem(repository).ifPresent(problems::add);
        List<HookState> hooks = new Hooks(repository).states();
        checkHooks(hooks, settings.share());
        if (settings.share() && !settings.background()) {
            problems.add(
                    "rekal.share does nothing while rekal.background is false. Run 'rekal push' and 'rekal sync' yourself.");
        }
        Sharing.failure(store).ifPresent(failure -> problems.add("the last push or sync failed: " + failure));
        CommitQueue queue = new CommitQueue(store);
        Journal journal = new Journal(store);
        journal.failure().ifPresent(failure -> problems.add("the last capture failed: " + failure));
        // A survey that fails now is told even if no capture has run since.
        Stream.concat(journal.problems().stream(), unsurveyed.stream())
                .distinct()
                .forEach(problems::add);
        if (queue.setAside() > 0) {
            problems.add(queue.setAside() + " queue entries were set aside in " + queue.aside()
                    + ". 'rekal checkpoint' tries them again.");
        }
        return new Status(
                store.folder(),
                sessions,
                turns,
                queue.size(),
                coverage.passages(),
                coverage.embedded(),
                models.status(),
                new WorkerFiles(store).pidAwakeOrDozing().orElse(null),
                hooks,
                settings.enabled(),
                damaged,
                agents,
                notes,
                PolicyStatus.of(repository),
                SettingStatus.all(settings),
                List.copyOf(problems));
    }

    /** All that the readers do not know, also what cannot matter. */
    public List<DriftReport.Entry> shapes() {
        Set<String> captured = view.ledger(ledger -> {
            drifted.putAll(FileState.withPossibleDrift(ledger));
            return new HashSet<>(FileState.paths(ledger));
        });
        return Survey.of(repository, Agents.ALL).drift(captured, drifted).entries();
    }

    private VectorCoverage coverage(Optional<LocalModel> model) {
        return view.index((snapshot, open) ->
                (model.isPresent() ? open.vectors(model.get().id()) : Vectors.none()).coverage(snapshot));
    }

    private List<Status.Agent> agents(Set<String> captured) {
        List<String> registered = new Registrar(repository).registered();
        Survey survey = Survey.of(repository, Agents.ALL);
        unsurveyed.addAll(survey.problems());
        unsurveyed.addAll(survey.unreadStores());
        unsurveyed.addAll(survey.drift(captured, drifted).problems());
        return survey.agents(captured).stream()
                .map(agent -> new Status.Agent(
                        agent.source(),
                        agent.folders(),
                        agent.transcripts(),
                        sessionsOf.getOrDefault(agent.source(), 0L),
                        registered.contains(agent.source())))
                .toList();
    }

    /** Returns the paths of the transcripts that have been captured. */
    private Set<String> readLedger(Ledger ledger) {
        LedgerCounts counts = new LedgerCounts(ledger);
        sessions = counts.sessions();
        sessionsOf.putAll(counts.sessionsBySource());
        turns = counts.turns();
        damaged = counts.skippedRecords();
        List<FileState> lossy = FileState.withLosses(ledger);
        lossy.stream()
                .limit(MAX_NAMED_FILES)
                .flatMap(file -> file.position().lossesSince(Position.START, file.path()).stream())
                .forEach(loss -> problems.add(loss + ". The rest is captured; copy the file if you need that part."));
        if (lossy.size() > MAX_NAMED_FILES) {
            problems.add((lossy.size() - MAX_NAMED_FILES)
                    + " more transcript(s) lost a part. The table checkpoint_state has them all.");
        }
        drifted.putAll(FileState.withPossibleDrift(ledger));
        problems.addAll(new Leftovers(repository, ledger).problems());
        return new HashSet<>(FileState.paths(ledger));
    }

    /** A newcomer has no sessions of their own, so by default their hooks have nothing to say. */
    private void checkRecall(Settings settings) {
        if (!settings.hasChosenRecall()
                && new Registrar(repository).hasHooks()
                && view.index(
                        (snapshot, _) -> !TeamSessions.in(snapshot, settings).isEmpty())) {
            problems.add("your agent's hooks say nothing of the sessions from teammates and other clones, since"
                    + " rekal.recall is own by default. Run 'git config rekal.recall team' to draw on them,"
                    + " or 'git config rekal.recall own' to keep it so.");
        }
    }

    private void checkCopies() {
        new CopyWriter(repository).catchUp().ifPresent(problems::add);
        new Restorer(repository, _ -> {})
                .leftBehind()
                .forEach(
                        copy -> problems.add(
                                "the copy of " + copy.repository()
                                        + " has conversations of this repository that the ledger lacks. 'rekal init' brings them back."));
    }

    private void checkHooks(List<HookState> hooks, boolean shares) {
        for (HookState state : hooks) {
            if (!state.installed() && (state.hook().isNeeded() || (shares && state.hook() == Hook.PRE_PUSH))) {
                String problem = "the " + state.file().getFileName() + " hook does not call rekal. "
                        + (state.lineToAdd() == null
                                ? "Run 'rekal init'."
                                : "Add this line to " + state.file() + ": " + state.lineToAdd());
                if (!problems.contains(problem)) {
                    problems.add(problem);
                }
            }
        }
        new HookScript(store)
                .missingLauncher()
                .ifPresent(path -> problems.add("the hooks call " + path + ", which is gone. Run 'rekal init'."));
    }
}
