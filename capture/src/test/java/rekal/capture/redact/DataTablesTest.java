package rekal.capture.redact;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs every row of the tables that say what a secret is. */
class DataTablesTest {
    private static final String SECRET = "Xk29abq";
    private static final Redactor REDACTOR = new Redactor(List.of(), List.of(), Fingerprints.NONE);

    @Test
    void eachProgramsExampleLosesItsPassword() {
        assertThat(DataTable.rows("programs.tsv")).hasSizeGreaterThan(40).allSatisfy(row -> {
            assertThat(REDACTOR.redact(row.get(4).replace("§", SECRET)))
                    .as(row.get(4))
                    .contains(Redactor.MARK)
                    .doesNotContain(SECRET);
            if (!row.getFirst().equals("line") && !row.getFirst().equals("stdin")) {
                String harmless = row.get(4).replace("§", "$PASSWORD");
                assertThat(REDACTOR.redact(harmless)).isEqualTo(harmless);
            }
        });
    }

    @Test
    void eachNameOfAPasswordAnnouncesOneAfterAnySign() {
        assertThat(DataTable.words("password")).hasSizeGreaterThan(60).allSatisfy(name -> {
            for (String spelling : List.of(name, name.toUpperCase(Locale.ROOT))) {
                for (String sign : List.of(": ", "：", " = ", "=", " : ", " - ")) {
                    assertThat(REDACTOR.redact("(" + spelling + sign + "Xk29ab!q\nnext"))
                            .isEqualTo("(" + spelling + sign + "[REDACTED]\nnext");
                }
            }
        });
    }

    @Test
    void eachNameOfAKeyAnnouncesARandomValueAlone() {
        assertThat(DataTable.words("key")).allSatisfy(name -> {
            assertThat(REDACTOR.redact(name + "：q8Zr4TnW1xLp7Vb2")).isEqualTo(name + "：[REDACTED]");
            assertThat(REDACTOR.redact(name + "：missing")).isEqualTo(name + "：missing");
        });
    }

    @Test
    void eachCopulaJoinsANameToItsValue() {
        assertThat(DataTable.words("is"))
                .allSatisfy(copula -> assertThat(REDACTOR.redact("Passwort DB " + copula + " " + SECRET))
                        .endsWith(Redactor.MARK));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "пароль от базы: §",
                "Пароль §",
                "Das Datenbankpasswort lautet §.",
                "Le mot de passe est « § »",
                "la contraseña es §, gracias",
                "数据库密码是§，请保密",
                "密码§",
                "パスワードは「§」です",
                "パスワードは§です",
                "비밀번호는 §입니다",
                "**Passwort:** §",
                "\"senha\": \"§\"",
                "DB_PASSWORT=§",
                "the password for the staging database is §",
                "echo \"§\" | docker login --password-stdin",
                "docker login --password-stdin <<< '§'",
                "unzip -qP § a.zip",
                "zip -r -P § a.zip src",
                "wpa-psk=§",
                "mysql -u root \\\n  -p§",
                "Password:\n§",
                "| password | § |",
                "пароль от базы §",
                "pw: §7",
                "htpasswd -b f bob §",
                "sqlplus scott/§@db",
                "ssh-keygen -N \"§\" -f key"
            })
    void asPeopleWriteThem(String form) {
        String redacted = REDACTOR.redact(form.replace("§", SECRET));

        assertThat(redacted).contains(Redactor.MARK).doesNotContain(SECRET);
        assertThat(REDACTOR.redact(redacted)).isEqualTo(redacted);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Пароль: обязателен",
                "Пароль должен быть длиннее 8 символов.",
                "Passwort: mindestens acht Zeichen",
                "\"passwort\": \"Passwort vergessen?\"",
                "Das Passwort ist zu kurz.",
                "密码：必须包含8个字符",
                "密码是必填项",
                "パスワードは8文字以上です",
                "passwort = eingabe.lesen()",
                "Ele desenha: 1234abcd",
                "The password check is in auth/login.go:42",
                "Password hashing is argon2id",
                "the password reset flow: step2_confirm",
                "la clave primaria es user_id",
                "unzip -p archive.zip notes.txt",
                "zip -r backup.zip src",
                "mysql -u root -p shop",
                "ssh-keygen -N '' -f key",
                "echo done | tee log",
                "cat token.txt | docker login --password-stdin",
                "echo \"$TOKEN\" | docker login --password-stdin",
                "docker run -p 8080:80 nginx",
                "a password manager"
            })
    void proseAndCodeStay(String text) {
        assertThat(REDACTOR.redact(text)).isEqualTo(text);
    }
}
