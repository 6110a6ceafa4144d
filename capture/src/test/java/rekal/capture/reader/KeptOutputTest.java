package rekal.capture.reader;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeptOutputTest {
    private static KeptOutput kept(String command, String output) {
        return KeptOutput.of(command, output, UnaryOperator.identity());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cat .vault-pass && ./deploy.sh",
                "head -1 notes; false",
                "sudo -n cat /etc/notes || exit 1",
                "sudo -u deploy cat notes && false",
                "source .env && ./deploy",
                "true && (cat notes; false)",
                "timeout 5 cat notes && false",
                "bash -c 'cat notes; exit 1'",
                "ssh host \"tail notes; false\"",
                "docker exec -it app cat notes; false",
                "kubectl exec app -- cat notes; false",
                "echo \"$(< notes)\"; false",
                "{ cat notes >&2; false; }",
                "gpg -d notes.gpg && false",
                "git -C app show HEAD:notes && false"
            })
    void ofACommandThatShowsAFileNoLineOfTheFileIsKeptWhateverItSays(String command) {
        KeptOutput kept = kept(command, "Exit code 1\nerror: the merger failed\ncat: more: No such file or directory");

        assertThat(kept.error()).isEqualTo("Exit code 1: cat: more: No such file or directory");
        assertThat(kept.diagnostics()).containsExactly("cat: more: No such file or directory");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "quincejelly",
                "correct horse battery staple",
                "Xk29ab!q\n",
                "admin:quincejelly",
                "Unknown-Horse-Battery-77",
                "vault: open sesame now",
                "\u001b[1mquincejelly\u001b[0m"
            })
    void aLineThatSaysNothingOfAFailureIsNotKeptWhateverPrintedIt(String line) {
        for (String command : new String[] {"./deploy.sh", "echo $PIN; false", "python3 show.py", ""}) {
            KeptOutput kept = kept(command, "Exit code 2\n" + line);

            assertThat(kept.error()).isEqualTo("Exit code 2");
            assertThat(kept.diagnostics()).isEmpty();
            assertThat(kept(command, line).error()).isNull();
            assertThat(KeptOutput.ofStored(command, "Exit code 2: " + line.strip()))
                    .isEqualTo("Exit code 2");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            go build          | main.go:3:1: undefined: valve
            git switch topic  | Your local changes would be overwritten by checkout
            . .venv/bin/activate && pytest | error: no tests ran
            cargo test -- sort | error: test failed
            git commit -m "Fix (sort by time)" | error: the hook refused
            git diff --stat && npm test | Error: expected 2
            make              | make: Ziel fehlt im Verzeichnis
            cat > a.txt <<END | sh: a.txt: Permission denied
            ''                | File has not been read yet.
            ''                | String to replace not found in file.
            """)
    void theLineThatSaysWhatWentWrongIsTheError(String command, String line) {
        KeptOutput kept = kept(command, "Exit code 1\n> app@1.0 build\n\u001b[31m" + line + "\u001b(B\u001b[m");

        assertThat(kept.error()).isEqualTo("Exit code 1: " + line);
        assertThat(KeptOutput.ofStored(command, kept.error())).isEqualTo(kept.error());
    }

    @Test
    void aLineIsJudgedAsItIsStored() {
        KeptOutput kept = kept("make", "Exit code 1\n" + "word ".repeat(58) + "failed");

        assertThat(kept.error()).isEqualTo("Exit code 1");
        assertThat(kept.diagnostics()).singleElement().asString().endsWith("failed");
    }
}
