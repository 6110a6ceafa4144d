package rekal.capture.redact;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedactorTest {
    /** Joined to each prefix here, so that no line of this file looks like a key to a scanner. */
    private static final String RANDOM = "q7Zx4Lm9Rt2Vb8Nc5Kd1Wp6Hs3Jf0GyAe7Uo4Ti9Xw";

    private final Redactor redactor = new Redactor(List.of(Path.of("/home/dev")), List.of(), Fingerprints.NONE);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sk-ant-api03-",
                "sk-proj-",
                "sk-",
                "ghp_",
                "github_pat_",
                "glpat-",
                "xoxb-",
                "sk_live_",
                "AIza",
                "npm_",
                "hf_",
                "gsk_",
                "whsec_",
                "pypi-Ag",
                "ya29."
            })
    void removesProviderKeys(String prefix) {
        assertThat(redactor.redact("use (" + prefix + RANDOM + ") for now")).isEqualTo("use ([REDACTED]) for now");
    }

    static Stream<Arguments> secrets() {
        return Stream.of(
                        "id «AKIA" + "IOSFODNN7EXAMPLE» here",
                        "«eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjMifQ." + RANDOM + "»",
                        "postgres://app:«hunter2»@db.internal/app",
                        "redis://:«p@ss:w0rd»@cache:6379",
                        "https://«" + RANDOM + "»@github.com/a/b",
                        "DB_PASSWORD=«swordfish» ./run",
                        "export API_KEY=\"«abcd1234efgh»\"",
                        "PGPASSWORD='«two words»' psql",
                        "password: «hunter2»",
                        "password: «swordfish»",
                        "password = \"«correct horse»\"",
                        "{\"apiKey\": \"«a1b2c3d4e5»\", \"user\": \"x\"}",
                        "{\\\"password\\\":\\\"«hunter2»\\\"}",
                        "aws_secret_access_key = «wJalrXUtnFEMI/K7MDENG/bPxRfiCYzzzzzzKEY»",
                        "client_secret: «9f86d081884c7d659a2feaa0c55ad015»",
                        "String dbPassword = \"«s3cret»\";",
                        "password: str = \"«s3cret»\"",
                        "spring.datasource.password=«s3cr3t!»",
                        "<password>«s3cret»</password>",
                        "Server=x;Password=«Pa55w0rd»;User=y",
                        "https://x.test/cb?access_token=«a1b2c3d4e5f6»&page=2",
                        "//registry/:_authToken=«a1b2c3d4-e5f6»",
                        "login --password «hunter2» --verbose",
                        "login --password=«swordfish»",
                        "deploy --token «a1b2c3d4e5f6»",
                        "deploy --api-key='«a1b2c3d4e5»'",
                        "mysql -u root -p«hunter2» app",
                        "sshpass -p «hunter2» ssh x",
                        "docker login -u me -p «hunter2» reg",
                        "curl -s -u admin:«hunter2» https://x.test",
                        "-H 'Authorization: Bearer «abc.def-ghi»'",
                        "Authorization: Basic «dXNlcjpwYXNz»",
                        "send Bearer «" + RANDOM + "» along",
                        "X-Api-Key: «a1b2c3d4e5f6»",
                        "the password is «hunter2».",
                        "**Password:** «hunter2»",
                        "CREATE USER a IDENTIFIED BY «'hunter2'»",
                        "SECRET_KEY_BASE=«0a1b2c3d4e5f»",
                        "DB_PASSWORD=«Xk9(mP2vL8qR»",
                        "DB_PASSWORD=«!Summer2024»",
                        "DB_PASSWORD=«k9,Lm;2pQ7»; run",
                        "SECRET_KEY=«insecure-8x(k2$v9q!m@z7»",
                        "password: «CorrectHorseBattery»",
                        "db.password=«MySecretPass»",
                        "postgres://app:«aB3/xY9+kLm2Qw»@db.example.com/app",
                        "app:«s3cretPw9»@tcp(db:3306)/app",
                        "the password is: «S3cretPw9xx»",
                        "define('DB_PASSWORD', '«S3cretPw9xx»');",
                        "DB_PASSWORD=${DB_PASSWORD:-«S3cretPw9xx»}",
                        "API key: «" + RANDOM + "»",
                        "my api key is «" + RANDOM + "»",
                        "api.key=«" + RANDOM + "»",
                        "openai_key = \"«" + RANDOM + "»\"",
                        "Authorization: «" + RANDOM + "»",
                        "headers.set(\"X-Api-Key\", \"«" + RANDOM + "»\")",
                        "- name: DB_PASSWORD\n  value: «swordfish»",
                        "curl x \\\n  -u bob:«S3cretPw9xx»",
                        "https://hooks.slack.com/services/«T000/B000/" + RANDOM + "»")
                .map(Arguments::of);
    }

    @ParameterizedTest
    @MethodSource("secrets")
    void removesTheSecretAndNothingElse(String marked) {
        String expected = marked.replaceAll("«.*»", "[REDACTED]");

        assertThat(redactor.redact(marked.replaceAll("[«»]", ""))).isEqualTo(expected);
        assertThat(redactor.redact(expected)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
                "session 81bc7a52-3c0e-4d59-9f1e-5a6b7c8d9e0f",
                "src/auth/token_store.go:42",
                "token = getToken()",
                "token := os.Getenv(\"API_TOKEN\")",
                "password: string;",
                "String password = request.password;",
                "connect(password=password)",
                "if (password == other) {",
                "max_tokens=4096",
                "input_tokens: 1200",
                "API_KEY=$API_KEY",
                "password: ${DB_PASSWORD}",
                "--token <token>",
                "--password-stdin",
                "PASSWORD_FILE=/run/secrets/db",
                "--- PASS: TestLogin (0.01s)",
                "git@github.com:a/b.git",
                "http://localhost:8080/a@b",
                "print(\"token: \" + token + \"!\")",
                "bearer tokens expire",
                "task-list-rendering-in-the-sidebar-view",
                "sk-learn-is-a-library-for-machine-learning",
                "mkdir -p src && mysql -p app",
                "const tokenizer = new Tokenizer(v2)",
                "secret: true",
                "the password is required",
                "/home/developer/x",
                "PWD=/srv/app",
                "token = lexer.tokens[0]",
                "key: user42name",
                "strings.HasPrefix(s, \"-----BEGIN RSA PRIVATE KEY-----\")",
                "the --token flag is new",
                "Token::Comma => next()",
                "Switch the password to argon2id hashing",
                "the password is base64-encoded",
                "the --password parameter is deprecated",
                "Authorization: Bearer header is required",
                "Rows are identified by \"email\"",
                "const token = sha256Hash;",
                "errors.password = \"Passwords do not match\"",
                "docker run --name mongo -p 27017:27017 mongo",
                "PASSWORD=os.getenv(\"X\")",
                "fields(\"password\", \"email\")",
                "cache_key = \"9f86d081884c7d659a2feaa0c55ad015\"",
                "this.apiKey = config.apiKey",
                "password_hash = bcrypt(password)",
                "accessToken: oauth2.accessToken"
            })
    void keepsOrdinaryText(String text) {
        assertThat(redactor.redact(text)).isEqualTo(text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"RSA PRIVATE KEY", "OPENSSH PRIVATE KEY", "PRIVATE KEY", "PGP PRIVATE KEY BLOCK"})
    void removesWholePrivateKeys(String label) {
        String cutShort =
                "-----BEGIN " + label + "-----\nProc-Type: 4,ENCRYPTED\n\n" + (RANDOM + "\n").repeat(40) + RANDOM;
        String whole = cutShort + "\nAb==\n-----END " + label + "-----";

        assertThat(redactor.redact("a\n" + whole + "\nb\n" + whole.replace("\n", "\\n") + " c"))
                .isEqualTo("a\n[REDACTED]\nb\n[REDACTED] c");
        assertThat(redactor.redact(cutShort + "\n\nIs this right?")).isEqualTo("[REDACTED]\n\nIs this right?");
        assertThat(redactor.untouchedLines("a\n" + whole + "\nb")).containsExactly("a", "b");
    }

    @Test
    void theHomeFolderBecomesATilde() {
        assertThat(redactor.redact("/home/dev/a, file:///home/dev/b and /home/dev."))
                .isEqualTo("~/a, file://~/b and ~.");
        assertThat(new Redactor(List.of(Path.of("/root"), Path.of("/")), List.of(), Fingerprints.NONE)
                        .redact("/root/a src/root/b"))
                .isEqualTo("~/a src/root/b");
    }

    @Test
    void takesTheUsersPatterns() {
        assertThat(new Redactor(List.of(), List.of("CUST-\\d+", "x*"), Fingerprints.NONE).redact("for CUST-42"))
                .isEqualTo("for [REDACTED]");
        assertThatThrownBy(() -> new Redactor(List.of(), List.of("(a"), Fingerprints.NONE))
                .hasMessageContaining("rekal.redact");
    }

    /** With quadratic work, none of these would end within the suite's time. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "password=",
                "token: \"",
                "://a:",
                "eyJ",
                "sk-",
                "-----BEGIN PRIVATE KEY-----",
                "curl ",
                "key",
                "secret=a&"
            })
    void getsThroughHostileText(String repeated) {
        assertThat(redactor.redact(repeated.repeat(300_000 / repeated.length()) + "\n\nend"))
                .endsWith("end");
    }
}
