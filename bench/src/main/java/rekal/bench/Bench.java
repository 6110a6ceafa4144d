package rekal.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rekal.bench.check.CheckOptions;
import rekal.bench.check.CheckQuality;
import rekal.bench.corpus.Corpus;
import rekal.bench.corpus.LongHistory;
import rekal.bench.corpus.Recordings;
import rekal.bench.measure.Driver;
import rekal.bench.measure.Part;
import rekal.bench.measure.ResultTable;
import rekal.bench.notes.NoteCost;
import rekal.bench.notes.NoteQuality;
import rekal.bench.notes.NotesOnlySharing;
import rekal.bench.quality.DigestQuality;
import rekal.bench.quality.EarlyRetrieval;
import rekal.bench.quality.ErrorSearch;
import rekal.bench.quality.HookReplay;
import rekal.bench.quality.ImportQuality;
import rekal.bench.quality.LinkAccuracy;
import rekal.bench.quality.ReasonQuality;
import rekal.bench.quality.Retrieval;
import rekal.bench.quality.SplitRetrieval;
import rekal.bench.quality.StandingQuality;
import rekal.bench.soak.Soak;
import rekal.bench.soak.TrustCost;
import rekal.bench.speed.AgainstEarlier;
import rekal.bench.speed.BackgroundCost;
import rekal.bench.speed.BacklogCost;
import rekal.bench.speed.CommitCost;
import rekal.bench.speed.DozeCost;
import rekal.bench.speed.EditorCost;
import rekal.bench.speed.Floors;
import rekal.bench.speed.HistoryCost;
import rekal.bench.speed.ModelCost;
import rekal.bench.speed.ShareCost;
import rekal.bench.speed.Speed;
import rekal.bench.speed.TeamCost;
import rekal.capture.RekalException;
import rekal.capture.store.SafeFiles;
import rekal.testkit.Sandbox;

/** The command behind {@code bench/run}. */
@Command(
        name = "bench/run",
        sortOptions = false,
        description = "Measures an installed rekal, and prints each ratio with its baseline.")
public final class Bench implements Callable<Integer> {
    @Parameters(
            paramLabel = "CLONE",
            description = "A clone of github.com/entireio/cli that has its entire/checkpoints/v1 branch.")
    Path clone = Path.of("");

    @Option(
            names = "--rekal",
            paramLabel = "PATH",
            description = "The program to measure (default: rekal on the PATH).")
    String rekal = "rekal";

    @Option(names = "--earlier", paramLabel = "PATH", description = "An earlier build of rekal, to time against.")
    @Nullable
    Path earlier;

    @Option(names = "--peer", paramLabel = "PATH", description = "The deja program of github.com/vshulcz/deja-vu.")
    @Nullable
    Path peer;

    @Option(names = "--python", paramLabel = "PATH", description = "A Python with onnxruntime, numpy and tokenizers<1.")
    @Nullable
    Path python;

    @Option(
            names = "--locomo",
            paramLabel = "PATH",
            description = "data/locomo10.json of github.com/snap-research/LoCoMo.")
    @Nullable
    Path locomo;

    @Option(names = "--model", paramLabel = "DIR", description = "The folder of a model, to time against MiniLM.")
    @Nullable
    Path model;

    @Option(
            names = "--staged",
            paramLabel = "DIR",
            description = "A scratch folder with another labelled repository in repo/, and its transcripts in home/.")
    List<Path> staged = new ArrayList<>();

    @Option(
            names = "--parts",
            split = ",",
            paramLabel = "PART",
            description = "Any of ${COMPLETION-CANDIDATES} (default: all but million).")
    Set<Part> parts = EnumSet.complementOf(EnumSet.of(Part.MILLION));

    @Option(names = "--teammates", paramLabel = "N", description = "How many the part team has (default: 50).")
    int teammates = 50;

    @Option(
            names = "--every",
            paramLabel = "N",
            description = "The part vectors keeps one of so many transcripts (default: 1).")
    int every = 1;

    @Mixin
    CheckOptions check = new CheckOptions();

    @Option(
            names = "--work",
            paramLabel = "DIR",
            description = "Keep the corpora and their vectors here, for the next run.")
    @Nullable
    Path work;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, command, _) -> {
                    command.getErr().println("bench: " + RekalException.reason(failure));
                    return 2;
                })
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException {
        if (parts.equals(Set.of(Part.LOCOMO)) && locomo == null) {
            throw new RekalException("the locomo part needs --locomo PATH.");
        }
        if (parts.equals(Set.of(Part.MODEL)) && model == null) {
            throw new RekalException("the model part needs --model DIR.");
        }
        if (parts.equals(Set.of(Part.REPLAY)) && staged.isEmpty()) {
            throw new RekalException("the replay part needs --staged DIR.");
        }
        if (parts.equals(Set.of(Part.CHECK)) && staged.isEmpty() && !check.needsOnlyTheClone()) {
            throw new RekalException("the check part needs --staged DIR, for all its rows but phrases.");
        }
        if (Set.of(Part.UPGRADE, Part.COMMANDS, Part.VECTORS).containsAll(parts) && earlier == null) {
            throw new RekalException("the parts upgrade, commands and vectors need --earlier PATH.");
        }
        if (teammates < 1 || every < 1) {
            throw new RekalException("--teammates and --every must be at least 1.");
        }
        Path folder =
                (work == null ? Files.createTempDirectory("rekal-bench-") : Files.createDirectories(work)).toRealPath();
        ResultTable report = new ResultTable(System.out);
        try {
            Speed.Programs programs = new Speed.Programs(
                    rekal.contains("/") ? Path.of(rekal).toAbsolutePath().toString() : rekal,
                    Optional.ofNullable(peer).map(Path::toAbsolutePath),
                    Optional.ofNullable(python).map(Path::toAbsolutePath));
            Path source = clone.toAbsolutePath();
            Corpus real = Corpus.obtain(folder.resolve("real"), source, corpus -> Recordings.stage(source, corpus));
            if (parts.contains(Part.LINKS)) {
                try (Driver driver = new Driver(real, programs.rekal())) {
                    new LinkAccuracy(driver, report).run(Recordings.labels(source, real));
                }
            }
            if (parts.contains(Part.REASONS)) {
                try (Driver driver = new Driver(real, programs.rekal())) {
                    new ReasonQuality(driver, report).run();
                }
            }
            if (parts.contains(Part.IMPORT)) {
                SafeFiles.delete(folder.resolve("import"));
                try (Driver driver = new Driver(real, programs.rekal());
                        Driver imported = driver.in(Corpus.obtain(
                                folder.resolve("import"), source, corpus -> Recordings.trackBranch(source, corpus)))) {
                    new ImportQuality(driver, imported, report).run();
                }
            }
            if (parts.contains(Part.DIGESTS)) {
                try (Driver driver = new Driver(real, programs.rekal())) {
                    new DigestQuality(driver, report).run();
                }
            }
            if (parts.contains(Part.STANDING)) {
                try (Driver driver = new Driver(real, programs.rekal())) {
                    new StandingQuality(driver, report).run();
                }
                for (Path other : staged) {
                    try (Driver driver = new Driver(new Corpus(other.toRealPath()), programs.rekal())) {
                        new StandingQuality(driver, report).runElsewhere();
                    }
                }
            }
            if (parts.contains(Part.NOTES)) {
                gradeNotes(programs.rekal(), folder, report);
            }
            if (parts.contains(Part.NOTED)) {
                try (Driver vectors = new Driver(real, programs.rekal());
                        Driver with = vectors.in(stagedAnew(folder.resolve("noted")));
                        Driver without = vectors.in(stagedAnew(folder.resolve("quoted")))) {
                    ReasonQuality.prepare(vectors);
                    vectors.cool();
                    List.of(with, without).forEach(driver -> driver.initWithVectorsOf(vectors));
                    new NoteCost(with, without, report).run(folder);
                }
            }
            if (parts.contains(Part.TEAMMATE)) {
                for (Corpus shared :
                        Stream.concat(Stream.of(real), stagedCorpora().stream()).toList()) {
                    String name = shared.folder().getFileName().toString();
                    report.heading("only the notes of " + name);
                    new NotesOnlySharing(programs.rekal(), folder.resolve("teammate-" + name), report).run(shared);
                }
            }
            if (parts.contains(Part.CHECK)) {
                new CheckQuality(programs.rekal(), check, folder.resolve("check"), report).run(real, stagedCorpora());
            }
            if (parts.contains(Part.REPLAY)) {
                for (Corpus other : stagedCorpora()) {
                    Corpus copy = other.copyTo(
                            folder.resolve("replay-" + other.folder().getFileName()));
                    report.heading("the replay of " + other.folder().getFileName());
                    try (Driver driver = new Driver(copy, programs.rekal())) {
                        new HookReplay(driver, report).run();
                    }
                }
            }
            if (parts.contains(Part.HOOKS)) {
                try (Driver driver = new Driver(stagedAnew(folder.resolve("replay")), programs.rekal())) {
                    new HookReplay(driver, report).run();
                    new ErrorSearch(driver, report).run();
                }
            }
            if (parts.contains(Part.EDITOR)) {
                try (Driver driver = new Driver(real, programs.rekal())) {
                    ReasonQuality.prepare(driver);
                    new EditorCost(driver, report).run();
                }
            }
            if (parts.contains(Part.SPLIT)) {
                try (Driver driver = new Driver(real, programs.rekal())) {
                    new SplitRetrieval(driver, folder.resolve("split"), report).run();
                }
            }
            if (parts.contains(Part.BACKGROUND)) {
                try (Driver driver = new Driver(real, programs.rekal())) {
                    ReasonQuality.prepare(driver);
                    new BackgroundCost(driver, source, report).run();
                }
            }
            if (parts.contains(Part.HISTORY)) {
                try (Driver few = new Driver(
                                LongHistory.obtain(folder.resolve("few"), HistoryCost.FEW), programs.rekal());
                        Driver many = few.in(LongHistory.obtain(folder.resolve("many"), HistoryCost.MANY))) {
                    new HistoryCost(few, many, report).run();
                }
            }
            if (parts.contains(Part.MODEL) && model != null) {
                try (Driver driver = new Driver(real, programs.rekal());
                        Driver other = driver.in(Corpus.obtain(
                                folder.resolve("model"), source, corpus -> Recordings.stage(source, corpus)))) {
                    ReasonQuality.prepare(driver);
                    new ModelCost(driver, other, model.toAbsolutePath(), report).run();
                }
            }
            if (parts.contains(Part.UPGRADE) && earlier != null) {
                try (Driver now = new Driver(stagedAnew(folder.resolve("now")), programs.rekal());
                        Driver before = new Driver(
                                stagedAnew(folder.resolve("before")),
                                earlier.toAbsolutePath().toString())) {
                    new CommitCost(now, before, report).run();
                }
            }
            if (parts.contains(Part.COMMANDS) && earlier != null) {
                try (Driver vectors = new Driver(real, programs.rekal());
                        Driver now = vectors.in(stagedAnew(folder.resolve("now")));
                        Driver before = new Driver(
                                stagedAnew(folder.resolve("before")),
                                earlier.toAbsolutePath().toString())) {
                    ReasonQuality.prepare(vectors);
                    vectors.cool();
                    List.of(now, before).forEach(driver -> driver.takeVectorsOf(vectors));
                    new AgainstEarlier(now, before, report).run();
                }
            }
            if (parts.contains(Part.VECTORS) && earlier != null) {
                try (Driver now = new Driver(stagedAnew(folder.resolve("now")), programs.rekal());
                        Driver before = new Driver(
                                stagedAnew(folder.resolve("before")),
                                earlier.toAbsolutePath().toString())) {
                    String name =
                            model == null ? "minilm" : model.toAbsolutePath().toString();
                    new BacklogCost(now, before, name, every, report).run();
                }
            }
            if (parts.contains(Part.EARLY)) {
                try (Driver driver = new Driver(real, programs.rekal())) {
                    new EarlyRetrieval(driver, report).run();
                    driver.takeVectorsOf(driver);
                }
            }
            if (parts.contains(Part.DOZE)) {
                try (Driver vectors = new Driver(real, programs.rekal());
                        Driver driver = vectors.in(stagedAnew(folder.resolve("doze")))) {
                    driver.initWithVectorsOf(vectors);
                    driver.embed();
                    new DozeCost(driver, programs.peer(), report).run();
                }
            }
            if (parts.contains(Part.FLOORS)) {
                try (Driver driver = new Driver(real, programs.rekal())) {
                    ReasonQuality.prepare(driver);
                    new Floors(driver, report).run();
                }
            }
            if (parts.contains(Part.TRUST)) {
                try (Driver driver = new Driver(real, programs.rekal())) {
                    new TrustCost(driver, report).run();
                }
            }
            if (parts.contains(Part.SHARE)) {
                SafeFiles.delete(folder.resolve("share"));
                try (Driver texts = new Driver(real, programs.rekal());
                        Driver driver =
                                new Driver(Corpus.withoutCode(folder.resolve("share"), _ -> {}), programs.rekal())) {
                    new ShareCost(driver, report).run(texts);
                }
            }
            if (parts.contains(Part.TEAM)) {
                new TeamCost(programs.rekal(), teammates, report).run(folder.resolve("team"));
            }
            if (parts.contains(Part.SOAK)) {
                SafeFiles.delete(folder.resolve("soak"));
                try (Driver driver =
                        new Driver(Corpus.withoutCode(folder.resolve("soak"), _ -> {}), programs.rekal())) {
                    new Soak(driver, report).run();
                }
            }
            Retrieval retrieval = new Retrieval(programs.rekal(), programs.peer(), report);
            if (parts.contains(Part.RETRIEVAL)) {
                retrieval.onRecordings(real);
            }
            if (parts.contains(Part.LOCOMO) && locomo != null) {
                retrieval.onLoCoMo(locomo, folder);
            }
            if (parts.stream().anyMatch(Part::isAboutSpeed)) {
                new Speed(source, folder, programs, report).run(real, parts);
            }
            report.finish();
        } finally {
            if (work == null) {
                SafeFiles.delete(folder);
            }
        }
        return report.allMet() ? 0 : 1;
    }

    private void gradeNotes(String program, Path folder, ResultTable report) throws IOException {
        List<Driver> others = new ArrayList<>();
        try {
            for (Path other : staged) {
                others.add(new Driver(new Corpus(other.toRealPath()), program));
            }
            if (!others.isEmpty()) {
                new NoteQuality(report, folder).run(others);
            }
        } finally {
            others.forEach(Driver::close);
        }
    }

    private List<Corpus> stagedCorpora() {
        return staged.stream()
                .map(other -> new Corpus(Sandbox.unchecked(other::toRealPath)))
                .toList();
    }

    private Corpus stagedAnew(Path folder) {
        Path source = clone.toAbsolutePath();
        SafeFiles.delete(folder);
        return Corpus.obtain(folder, source, corpus -> Recordings.stage(source, corpus));
    }
}
