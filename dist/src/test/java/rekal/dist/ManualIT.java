package rekal.dist;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.testkit.Sandbox;

@Tag("long")
class ManualIT {
    @TempDir
    Path directory;

    @Test
    void everyStepOfTheTutorialWorksAsWritten() {
        try (Installed sandbox = new Installed(directory, "repo")) {
            sandbox.useRealModel();
            sandbox.variables.put("REKAL_IMAGE", Installed.IMAGE.toString());

            ConsoleBlocks.follow("tutorial.md", sandbox, Installed.CHECKOUT);
        }
    }

    @Test
    void theLibrarysExampleBuildsAndRunsAgainstTheInstalledArtifacts() throws IOException {
        try (Installed sandbox = new Installed(directory, "repo")) {
            sandbox.useRealModel();
            Path project = sandbox.root.resolve("ask");
            Sandbox.write(
                    project.resolve("pom.xml"),
                    ConsoleBlocks.blocks("library.md", "xml").getFirst());
            Sandbox.write(
                    project.resolve("src/main/java/Ask.java"),
                    ConsoleBlocks.blocks("library.md", "java").getFirst());
            Sandbox.write(
                    project.resolve(".mvn/maven.config"),
                    "--offline\n-Dmaven.repo.local=" + repositoryWithRekal(sandbox.root.resolve("m2")) + "\n");
            sandbox.variables.putAll(Map.of(
                    "JAVA_HOME",
                    System.getProperty("java.home"),
                    "MAVEN_OPTS",
                    "-XX:TieredStopAtLevel=1",
                    "PATH",
                    Installed.IMAGE.resolve("bin") + ":" + sandbox.variables.get("PATH")));

            ConsoleBlocks.follow("library.md", sandbox, project);
        }
    }

    /** What {@code mvn install} leaves, but without writing to the developer's own repository. */
    private static Path repositoryWithRekal(Path scratch) throws IOException {
        String version = System.getProperty("rekal.version");
        for (String module : List.of("parent", "capture", "agents", "models", "index", "search", "engine")) {
            String name = "rekal-" + module + "-" + version;
            Path folder = Files.createDirectories(
                    scratch.resolve("rekal/rekal-" + module).resolve(version));
            Path source = Installed.CHECKOUT.resolve(module.equals("parent") ? "" : module);
            Files.copy(source.resolve("pom.xml"), folder.resolve(name + ".pom"));
            if (!module.equals("parent")) {
                Files.copy(source.resolve("target/" + name + ".jar"), folder.resolve(name + ".jar"));
            }
        }
        try (DirectoryStream<Path> groups = Files.newDirectoryStream(
                Path.of(System.getProperty("rekal.localRepository")), group -> !group.endsWith("rekal"))) {
            for (Path group : groups) {
                Files.createSymbolicLink(scratch.resolve(group.getFileName()), group);
            }
        }
        return scratch;
    }
}
