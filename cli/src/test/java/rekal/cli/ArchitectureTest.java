package rekal.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.junit.jupiter.api.Test;
import rekal.agents.Agent;
import rekal.agents.Agents;
import rekal.capture.ledger.Ledger;
import rekal.capture.reader.EventSink;
import rekal.capture.session.Event;
import rekal.capture.store.FileMutex;
import rekal.capture.text.Resources;
import rekal.testkit.Sandbox;

class ArchitectureTest {
    private static final Path ROOT = Path.of(System.getProperty("rekal.root"));
    private static final List<String> MODULES =
            List.of("cli", "engine", "search", "index", "agents", "capture", "models");
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages(MODULES.stream().map(module -> "rekal." + module).toList());

    @Test
    void aModuleUsesOnlyThoseToItsRight() {
        for (int i = 1; i < MODULES.size(); i++) {
            noClasses()
                    .that()
                    .resideInAPackage("rekal." + MODULES.get(i) + "..")
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(MODULES.subList(0, i).stream()
                            .map(module -> "rekal." + module + "..")
                            .toArray(String[]::new))
                    .check(CLASSES);
        }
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
                .check(CLASSES);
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
        noClasses()
                .that()
                .resideOutsideOfPackages("rekal.engine..", "rekal.agents..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("rekal.agents..")
                .check(CLASSES);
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
        for (Agent agent : Agents.ALL) {
            String own = agent.getClass().getPackageName();
            noClasses()
                    .that()
                    .resideOutsideOfPackage(own)
                    .should()
                    .dependOnClassesThat()
                    .resideInAPackage(own)
                    .check(CLASSES);
        }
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
    void theCommandLineUsesThePublicApi() {
        Set<String> api = ApiListing.types().stream().map(Class::getName).collect(Collectors.toSet());
        assertThat(CLASSES.stream()
                        .filter(type -> type.getPackageName().startsWith("rekal.cli"))
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .map(dependency -> dependency
                                .getTargetClass()
                                .getBaseComponentType()
                                .getName())
                        .distinct())
                .filteredOn(
                        name -> name.matches("rekal\\.(?!cli\\.|capture\\.(?:json|text)\\.).*") && !api.contains(name))
                .isEmpty();
    }

    @Test
    void aPublicTypeIsInTheApiOrMarkedInternal() {
        Set<String> api = ApiListing.types().stream()
                .flatMap(type -> Stream.of(type, type.getNestHost()))
                .map(Class::getName)
                .collect(Collectors.toSet());
        assertThat(CLASSES)
                .filteredOn(type -> type.isTopLevelClass()
                        && type.getModifiers().contains(JavaModifier.PUBLIC)
                        && !type.getPackageName().startsWith("rekal.cli")
                        && !api.contains(type.getName())
                        && !type.isAnnotatedWith(API.class))
                .extracting(JavaClass::getName)
                .isEmpty();
    }

    @Test
    void everyTypeOfTheApiHasJavadoc() {
        assertThat(ApiListing.types())
                .allMatch(type -> Pattern.compile("\\*/\\s*(?:@\\w+\\s*)*(?:\\w+ )*(?:class|record|enum|interface) "
                                + type.getSimpleName() + "\\b")
                        .matcher(Sandbox.read(
                                sourceOf(type.getNestHost().getName().replace('.', '/') + ".java")))
                        .find());
    }

    @Test
    void aPackageUsesOnlyWhatItsPageAllows() {
        for (JavaClass type : CLASSES) {
            String own = type.getPackageName();
            String page = Sandbox.read(sourceOf(own.replace('.', '/') + "/package-info.java"));
            assertThat(page).contains("May use");
            String allowed = page.substring(page.indexOf("May use"));
            String module = own.split("\\.")[1];
            assertThat(type.getDirectDependenciesFromSelf())
                    .as(own)
                    .extracting(dependency ->
                            dependency.getTargetClass().getBaseComponentType().getPackageName())
                    .filteredOn(used -> used.startsWith("rekal." + module) && !used.equals(own))
                    .allMatch(used -> allowed.contains("{@code " + used.substring("rekal.".length()) + "}"));
        }
    }

    private static Path sourceOf(String file) {
        return ROOT.resolve(file.split("/")[1]).resolve("src/main/java").resolve(file);
    }

    /** In the product's source, but for the files whose path has one of some parts. */
    private static List<String> linesMatching(String pattern, String... exceptIn) {
        Pattern wanted = Pattern.compile(pattern);
        return MODULES.stream()
                .flatMap(module -> Sandbox.filesIn(ROOT.resolve(module).resolve("src/main")).stream())
                .map(ROOT::relativize)
                .filter(file -> Stream.of(exceptIn).noneMatch(file.toString()::contains))
                .flatMap(file -> wanted.matcher(Sandbox.read(ROOT.resolve(file)))
                        .results()
                        .map(found -> file + ": " + found.group()))
                .toList();
    }
}
