package rekal.capture.git;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.capture.Environment;
import rekal.testkit.Sandbox;

class DiffReaderTest {
    @TempDir
    Path directory;

    private static DiffReader readerOf(Sandbox sandbox) {
        return new DiffReader(Repository.open(new Environment(sandbox.folder, sandbox.variables)));
    }

    /** The text that a file's hunks make of its old lines. */
    private static List<String> applied(ChangedFile file) {
        List<String> lines = new ArrayList<>(file.before());
        for (ChangedFile.Hunk hunk : file.hunks().reversed()) {
            lines.subList(hunk.oldStart(), hunk.oldEnd()).clear();
            lines.addAll(hunk.oldStart(), file.addedBy(hunk));
        }
        return lines;
    }

    @Test
    void theHunksOfGitAndOfTheLibraryBothLeadFromOneTextToTheOther() {
        List<String> words = List.of("", " ", "a", "b", "--- a/x", "+++ b/x", "@@ -1 +1 @@", "diff --git a b", "\\ é");
        Random random = new Random(30);
        Supplier<String> text = () -> random.ints(random.nextInt(1, 12), 0, words.size())
                .mapToObj(words::get)
                .collect(Collectors.joining(random.nextInt(4) == 0 ? "\r\n" : "\n", "", "\nend"));
        Sandbox sandbox = new Sandbox(directory, "repository");
        Map<String, String> before = new TreeMap<>();
        IntStream.range(0, 40).forEach(number -> before.put("file " + number, text.get()));
        before.forEach((path, old) -> Sandbox.write(sandbox.folder.resolve(path), old));
        sandbox.git("add", "--all");
        sandbox.git("commit", "--quiet", "--message", "Begin");
        before.keySet().forEach(path -> Sandbox.write(sandbox.folder.resolve(path), text.get() + "ed"));

        assertThat(readerOf(sandbox).toWorkTree("HEAD", _ -> true))
                .hasSize(before.size())
                .allSatisfy(file -> {
                    String now = Sandbox.read(sandbox.folder.resolve(file.path()));
                    assertThat(file.before())
                            .isEqualTo(before.get(file.path()).lines().toList());
                    assertThat(applied(file)).isEqualTo(now.lines().toList());
                    assertThat(applied(ChangedFile.between(file.path(), before.get(file.path()), now)))
                            .isEqualTo(now.lines().toList());
                });
    }

    @Test
    void newAndDeletedFilesAreReadButNotIgnoredOrBinaryOnes() {
        Sandbox sandbox = new Sandbox(directory, "repository");
        sandbox.commitText(".gitignore", "*.log\n");
        sandbox.commitText("old.txt", "gone\n");
        sandbox.git("rm", "--quiet", "old.txt");
        Sandbox.write(sandbox.folder.resolve("sub/new.txt"), "here\n");
        Sandbox.write(sandbox.folder.resolve("run.log"), "ignored\n");
        Sandbox.write(sandbox.folder.resolve("image.png"), "\0binary\n");
        sandbox.folder = sandbox.folder.resolve("sub");

        assertThat(readerOf(sandbox).toWorkTree("HEAD", _ -> true))
                .map(file -> file.path() + file.before() + file.after())
                .containsExactly("old.txt[gone][]", "sub/new.txt[][here]");
    }
}
