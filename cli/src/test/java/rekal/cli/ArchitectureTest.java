package rekal.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.lang.reflect.Modifier;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.junit.jupiter.api.Test;
import rekal.agents.Agents;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.UserQuery;
import rekal.capture.reader.EventSink;
import rekal.capture.session.Event;
import rekal.capture.store.FileMutex;
import rekal.capture.text.Resources;
import rekal.engine.Rekal;
import rekal.engine.checkpoint.Checkpointer;
import rekal.engine.core.IndexUpdater;
import rekal.engine.core.ReadView;
import rekal.engine.notes.AutoNotes;
import rekal.engine.notes.NoteRun;
import rekal.engine.notes.Writer;
import rekal.index.link.LinksFile;
import rekal.index.lucene.IndexSnapshot;
import rekal.search.quote.FeatureVector;
import rekal.search.statement.Labeller;
import rekal.testkit.Sandbox;

class ArchitectureTest {
    private static final Path ROOT = Path.of(System.getProperty("rekal.root"));
    private static final List<String> MODULES =
            List.of("cli", "engine", "search", "index", "agents", "capture", "models");
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages(MODULES.stream().map(module -> "rekal." + module).toList());
    /** The files that choose what is quoted. */
    private static final Pattern QUOTING = Pattern.compile(
            "^\\S*/rekal/(?:search/(?:statement/|quote/|why/|digest/|recall/|ExcerptChooser)|engine/(?:why|digest|hook|resume)/)");

    private static final Set<Class<?>> API_TYPES = new ApiListing().types();

    /** The text of each of the product's source files, by its path from the root. */
    private static final Map<Path, String> SOURCES = MODULES.stream()
            .flatMap(module -> Sandbox.filesIn(ROOT.resolve(module).resolve("src/main")).stream())
            .collect(Collectors.toMap(ROOT::relativize, Sandbox::read));

    /** For each package, the other packages of rekal that it uses. */
    private static final Map<String, Set<String>> USES = CLASSES.stream()
            .collect(Collectors.groupingBy(
                    JavaClass::getPackageName,
                    Collectors.flatMapping(
                            type -> type.getDirectDependenciesFromSelf().stream()
                                    .map(dependency -> dependency
                                            .getTargetClass()
                                            .getBaseComponentType()
                                            .getPackageName())
                                    .filter(used -> used.startsWith("rekal.") && !used.equals(type.getPackageName())),
                            Collectors.toSet())));

    @Test
    void aModuleUsesOnlyThoseToItsRight() {
        USES.forEach((own, used) -> assertThat(used)
                .as(own)
                .allMatch(other -> MODULES.indexOf(moduleOf(other)) >= MODULES.indexOf(moduleOf(own))));
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("rekal.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void onlyMainTouchesTheProcesssOwnState() {
        noClasses()
                .that()
                .doNotHaveSimpleName("Main")
                .should()
                .accessField(System.class, "out")
                .orShould()
                .accessField(System.class, "err")
                .orShould()
                .accessField(System.class, "in")
                .orShould()
                .callMethod(System.class, "getenv")
                .orShould()
                .callMethod(System.class, "getenv", String.class)
                .orShould()
                .callMethod(System.class, "exit", int.class)
                .orShould()
                .callMethod(Runtime.class, "halt", int.class)
                .orShould()
                .callMethod(System.class, "setProperty", String.class, String.class)
                .orShould()
                .callMethod(System.class, "clearProperty", String.class)
                .check(CLASSES);
    }

    @Test
    void onlyTheLocksAreMutableStatics() {
        assertThat(CLASSES.stream().flatMap(MutableState::fieldsOf))
                .filteredOn(field -> !field.startsWith(FileMutex.class.getName()))
                .isEmpty();
    }

    /** The view keeps the index and the links to itself. This closes the other ways in. */
    @Test
    void noReadOpensTheLedgerTheIndexOrTheLinksByItself() {
        assertThat(callersOf(Ledger.class, "read|forReading"))
                .filteredOn(caller -> caller.matches("(?:cli|engine|search)\\..*"))
                .as("the view, and the features that write or send")
                .allMatch(caller -> caller.matches(
                        "engine\\.(?:core|backup|copy|importer|integrity|migration|restore|share|snapshot)\\.\\w+"))
                .doesNotContain("engine.share.CommitStories", "engine.share.CommitTurns");
        assertThat(callersOf(UserQuery.class, "run")).containsExactly("engine.core.ReadView");
        assertThat(Stream.concat(
                        callersOf(IndexSnapshot.class, "open").stream(), callersOf(LinksFile.class, "read").stream()))
                .allMatch(caller -> caller.matches("(?:index|engine\\.core)\\..*"));
    }

    @Test
    void noReadAsksForFreshnessByItself() {
        assertThat(callersOf(ReadView.class, "awaitCaptures"))
                .as("the writes that must follow the queued commits")
                .containsOnly("engine.Installation", "engine.integrity.Verifier", "cli.command.ImportCommand");
        assertThat(callersOf(Checkpointer.class, ".*"))
                .as("the view, and those whose job is to capture")
                .containsOnly(
                        "engine.core.ReadView",
                        "engine.core.CaptureWaiter",
                        "engine.Background",
                        "engine.Demo",
                        "engine.Installation",
                        "engine.Integrity",
                        "engine.Rekal",
                        "engine.hook.HookAnswers",
                        "cli.command.CheckpointCommand");
        assertThat(callersOf(IndexUpdater.class, ".*"))
                .as("the view, and those that have just written the ledger")
                .allMatch(caller -> caller.matches(
                        "engine\\.(?:core\\.\\w+|integrity\\.Purge|share\\.Syncer|notes\\.Note(?:Keeper|Corrector))"));
    }

    @Test
    void onlyTheWorkerAndTheOptionToWriteReachAWriter() {
        assertThat(callersOf(Writer.class, "answer")).containsOnly("engine.notes.NoteSender");
        assertThat(callersOf(NoteRun.class, "run")).containsOnly("cli.command.NoteWriting");
        assertThat(callersOf(AutoNotes.class, "step")).containsOnly("cli.worker.NotesThread");
    }

    @Test
    void onlyTheHubGoesOnline() {
        noClasses()
                .that()
                .resideOutsideOfPackage("rekal.models.hub")
                .and()
                .doNotHaveSimpleName("PageServer")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(
                        URL.class, HttpURLConnection.class, InetAddress.class, InetSocketAddress.class, Socket.class)
                .check(CLASSES);
    }

    @Test
    void onlyTheEngineKnowsTheAgents() {
        assertThat(USES.keySet())
                .filteredOn(own ->
                        USES.get(own).stream().anyMatch(used -> moduleOf(used).equals("agents")))
                .allMatch(own -> Set.of("engine", "agents").contains(moduleOf(own)));
    }

    @Test
    void noAgentIsNamedOutsideItsModule() {
        String names = Agents.ALL.stream()
                .map(agent -> agent.source().replaceFirst("-.*", ""))
                .filter(name -> !name.equals("cursor"))
                // These are also parts of common words, such as "API" and "decline".
                .map(name -> Set.of("pi", "cline", "droid", "kilo").contains(name) ? "\\b" + name + "\\b" : name)
                .collect(Collectors.joining("|"));
        // A reader's place in a file is a cursor too, so that one name counts only as it is written of the product.
        assertThat(linesMatching("(?i:" + names + ")|\\bCursor\\b|\\.cursor/|cursor-agent", "agents/src/"))
                .isEmpty();
    }

    @Test
    void noAgentUsesAnother() {
        List<String> agents = Agents.ALL.stream()
                .map(agent -> agent.getClass().getPackageName())
                .toList();
        USES.forEach((own, used) -> assertThat(used).as(own).doesNotContainAnyElementsOf(agents));
    }

    @Test
    void everyReaderEmitsThroughTheEmitter() {
        noClasses()
                .that()
                .resideInAPackage("rekal.agents..")
                .and()
                .doNotHaveSimpleName("EventEmitter")
                .should()
                .callMethod(EventSink.class, "accept", Event.class)
                .check(CLASSES);
    }

    @Test
    void onlyTheLedgerHasItsSql() {
        String tables = Stream.of("schema.sql", "views.sql")
                .flatMap(file -> Pattern.compile("CREATE (?:TABLE|VIEW) (\\w+)")
                        .matcher(Resources.text(Ledger.class, file))
                        .results())
                .map(found -> found.group(1))
                .collect(Collectors.joining("|"));
        // The Go tool's database has tables of the same names, and the help of 'query' shows users some SQL.
        assertThat(linesMatching(
                        "\\b(?:FROM|JOIN|INTO|UPDATE) (?:" + tables + ")\\b",
                        "capture/ledger/",
                        "GoToolLedger",
                        "QueryCommand"))
                .isEmpty();
        noClasses()
                .that()
                .resideOutsideOfPackage("rekal.capture.ledger")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.duckdb..")
                .check(CLASSES);
    }

    @Test
    void onlyTheStoreNamesItsPathsAndLocks() {
        assertThat(linesMatching(
                        "(?s)(?:\\bstore(?:\\(\\))?|Store\\.of\\([\\w.()]*\\))\\s*\\.\\w+\\(\\)\\s*\\.resolve(?:Sibling)?\\(\\s*[\"A-Z]|\"[\\w.]+\\.lock\"",
                        "store/Store",
                        "models/hub/"))
                .isEmpty();
        noClasses()
                .that()
                .resideOutsideOfPackage("rekal.capture.store")
                .should()
                .callConstructor(FileMutex.class, Path.class)
                .check(CLASSES);
    }

    @Test
    void noCueIsOutsideThePackageOfStatements() {
        // A list of words in a regular expression, and a test for some word, are how a cue looks in code.
        String cue =
                "Pattern\\.compile\\([^;]*?[a-z]{3}\\|[a-z]{3}|\\.(?:contains|startsWith|endsWith|matches)\\(\"[^\"]*[a-zA-Z]{3}";
        // These match no talk, but source code, paths, git's output, a table's head and the format of a writer's reply.
        String[] formats = {"search/statement/", "Declarations", "LineRecall", "WriterCommand", "Ranker"};
        assertThat(linesMatching(cue, formats))
                .filteredOn(QUOTING.asPredicate())
                .isEmpty();
        assertThat(linesMatching("\\bbecause\\||\\|because\\b|cues\\.tsv\"", "search/statement/"))
                .isEmpty();
        assertThat(linesMatching("\\bCues\\b", "search/statement/", "core/Engine"))
                .isEmpty();
        assertThat(callersOf(Labeller.class, "labelsOf")).containsExactly("search.statement.Statement");
        assertThat(linesMatching("org\\.commonmark\\.parser", "search/statement/", "capture/text/"))
                .isEmpty();
    }

    @Test
    void noWeightIsOutsideItsTable() {
        assertThat(linesMatching(
                        "(?m)^(?!\\s*(?:/?\\*|//)).*?(?<![\\w\".])\\d*\\.\\d+[df]?\\b|static final (?:double|float)\\b",
                        ".tsv"))
                .filteredOn(QUOTING.asPredicate())
                .isEmpty();
        assertThat(callersOf(FeatureVector.class, "dot|forEach")).containsExactly("search.quote.Ranker");
        assertThat(linesMatching("weights\\.tsv\"", "quote/Ranker")).isEmpty();
    }

    @Test
    void theCommandLineDoesNotUseTheLibrarysFacade() {
        assertThat(callersOf(Rekal.class, ".*")).isEmpty();
    }

    @Test
    void theTypesOfTheApiAreMarkedAndNoOthers() {
        assertThat(CLASSES)
                .filteredOn(type -> type.isAnnotatedWith(API.class))
                .extracting(JavaClass::getName)
                .containsExactlyInAnyOrderElementsOf(API_TYPES.stream()
                        .map(type -> type.getNestHost().getName())
                        .collect(Collectors.toSet()));
    }

    @Test
    void theManualNamesTheApiAndNothingElse() {
        String manual = Sandbox.read(ROOT.resolve("docs/library.md"));
        List<String> named = Pattern.compile("(?m)^\\| `(rekal[\\w.]*)` \\|(.*)")
                .matcher(manual)
                .results()
                .flatMap(row -> Pattern.compile("`([\\w.]+)`")
                        .matcher(row.group(2))
                        .results()
                        .map(type -> row.group(1) + "." + type.group(1)))
                .toList();
        assertThat(named)
                .containsExactlyInAnyOrderElementsOf(API_TYPES.stream()
                        .map(type -> type.getNestHost().getName())
                        .collect(Collectors.toSet()));
        assertThat(Rekal.class.getDeclaredMethods())
                .filteredOn(method -> Modifier.isPublic(method.getModifiers()))
                .allMatch(method -> manual.contains(method.getName() + "("));
    }

    @Test
    void everyTypeOfTheApiHasJavadoc() {
        assertThat(API_TYPES)
                .allMatch(type -> Pattern.compile(
                                "\\*/\\s*(?:@\\w+(?:\\([^)]*\\))?\\s*)*(?:\\w+ )*(?:class|record|enum|interface) "
                                        + type.getSimpleName() + "\\b")
                        .matcher(Sandbox.read(
                                sourceOf(type.getNestHost().getName().replace('.', '/') + ".java")))
                        .find());
    }

    @Test
    void aPackageUsesOnlyWhatItsPageAllows() {
        USES.forEach((own, used) -> {
            String page = Sandbox.read(sourceOf(own.replace('.', '/') + "/package-info.java"));
            assertThat(page).as(own).contains("May use");
            String allowed = page.substring(page.indexOf("May use"));
            assertThat(used)
                    .as(own)
                    .filteredOn(other -> moduleOf(other).equals(moduleOf(own)))
                    .allMatch(other -> allowed.contains("{@code " + other.substring("rekal.".length()) + "}"));
        });
    }

    private static String moduleOf(String packageName) {
        return packageName.split("\\.")[1];
    }

    /** The other top-level classes that call or refer to some methods of a class, named without "rekal.". */
    private static Set<String> callersOf(Class<?> owner, String methodPattern) {
        return CLASSES.get(owner).getCodeUnitAccessesToSelf().stream()
                .filter(access -> access.getName().matches(methodPattern))
                .map(access -> access.getOriginOwner().getName().replaceFirst("\\$.*", ""))
                .filter(caller -> !caller.equals(owner.getName()))
                .map(caller -> caller.substring("rekal.".length()))
                .collect(Collectors.toSet());
    }

    private static Path sourceOf(String file) {
        return ROOT.resolve(file.split("/")[1]).resolve("src/main/java").resolve(file);
    }

    /** In the product's source, but for the files whose path has one of some parts. */
    private static List<String> linesMatching(String pattern, String... exceptIn) {
        Pattern wanted = Pattern.compile(pattern);
        return SOURCES.keySet().stream()
                .filter(file -> Stream.of(exceptIn).noneMatch(file.toString()::contains))
                .flatMap(file -> wanted.matcher(SOURCES.get(file)).results().map(found -> file + ": " + found.group()))
                .toList();
    }
}
