package rekal.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URL;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final List<String> MODULES = List.of("cli", "engine", "search", "index", "capture", "models");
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
}
