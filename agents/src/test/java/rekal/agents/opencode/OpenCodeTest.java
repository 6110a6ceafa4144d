package rekal.agents.opencode;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import rekal.agents.ReaderTestCase;
import rekal.capture.session.Coverage;
import rekal.capture.session.SessionRef;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.Fixtures;
import rekal.testkit.transcripts.OpenCodeFiles;

class OpenCodeTest extends ReaderTestCase {
    @Test
    void isReadFromItsLogAndAcrossGenerations() throws Exception {
        OpenCodeFiles.storage(fixtures);
        try (Connection database = fixtures.open(fixtures.openCode())) {
            assertThat(read().turns()).isEqualTo(Fixtures.TURNS);
            fixtures.sql(database, """
                    INSERT INTO message VALUES (`m3`, `ses_1`, 3, `{'role':'assistant'}`);
                    INSERT INTO part VALUES (`p4`, `m3`, `ses_1`, `{'type':'text','text':'Half'}`);
                    """);
            assertThat(read().turns()).endsWith("assistant|Half");
            fixtures.sql(database, """
                    UPDATE part SET data = `{'type':'text','text':'Half and more'}` WHERE id = `p4`;
                    CREATE TABLE session_v2 AS SELECT * FROM session;
                    INSERT INTO session_v2 VALUES (`ses_3`, NULL, `$ROOT`, `New`, 1780000000000, 1);
                    CREATE TABLE session_message (id TEXT, session_id TEXT, type TEXT, seq INTEGER, time_created INTEGER, data TEXT);
                    INSERT INTO session_message VALUES (`v1`, `ses_1`, `user`, 1, 0, `{'text':'$REQUEST'}`), (`v2`, `ses_1`, `user`, 2, 0, `{'text':'Go on'}`),
                      (`v3`, `ses_3`, `assistant`, 1, 0, `{'model':{'id':'n'},'content':[{'type':'text','text':'Second'}],'tokens':{'output':1}}`);
                    """);

            assertThat(fixtures.home.resolve(Fixtures.OPENCODE_FILE + "-wal")).isNotEmptyFile();
            assertThat(read().turns())
                    .containsExactly(
                            Fixtures.TURNS.get(0),
                            Fixtures.TURNS.get(1),
                            "assistant|Half and more",
                            "human|Go on",
                            "assistant|Second");
        }
        assertThat(read().calls()).hasSize(1);
        assertThat(read().tokens()).containsExactly("m|10|7|20", "n|0|1|0");
    }

    @Test
    void aHeadlessRunHasItsPromptAsTyped() {
        fixtures.openCode();
        fixtures.database(Fixtures.OPENCODE_FILE, """
                ALTER TABLE session ADD COLUMN permission TEXT;
                UPDATE session SET permission = `[{'permission':'question','pattern':'*','action':'deny'}]`;
                UPDATE part SET data = `{'type':'text','text':'\\'Say \\\\\\'hi\\\\\\' twice\\' now\\nand \\'piped text\\''}` WHERE id = `p1`;
                UPDATE part SET data = `{'type':'tool','tool':'question','callID':'q','state':{'status':'completed','input':{'questions':[{'question':'Where?'}]},'output':'x','metadata':{'answers':[['In the log']]}}}` WHERE id = `p2`;
                """);

        assertThat(read().turns())
                .containsExactly(
                        "human|Say \"hi\" twice now\nand \"piped text\"",
                        "assistant|Where?",
                        "human|In the log",
                        "assistant|" + Fixtures.ANSWER);
        assertThat(read().sessions()).map(SessionRef::headless).containsExactly(true);
    }

    @Test
    void anUndoCountsFromWhenItIsMarkedUntilItIsRedone() {
        fixtures.openCode();
        Path session = OpenCodeFiles.storage(fixtures)
                .resolve("../../../session/global/ses_1.json")
                .normalize();
        Consumer<String> revert = mark -> fixtures.database(
                Fixtures.OPENCODE_FILE, "UPDATE session SET revert = " + mark + " WHERE id = `ses_1`;\n");
        fixtures.database(Fixtures.OPENCODE_FILE, "ALTER TABLE session ADD COLUMN revert TEXT;\n");
        assertThat(read().undone()).isEmpty();

        revert.accept("`{'messageID':'m1'}`");
        assertThat(read().undone()).containsExactly(Fixtures.REQUEST, Fixtures.ANSWER);
        // The files from before the database are out of date.
        Sandbox.append(session, " ");
        assertThat(read().undone()).hasSize(2);
        assertThat(read().live()).isEmpty();
        revert.accept("`{'messageID':'m2','partID':'p3'}`");
        assertThat(read().undone()).containsExactly(Fixtures.ANSWER);
        revert.accept("NULL");
        assertThat(read().undone()).isEmpty();
        assertThat(read().live()).containsExactly(Fixtures.REQUEST, Fixtures.ANSWER);
    }

    @Test
    void anUndoInTheFilesCountsButAHalfWrittenPartDoesNot() {
        Path part = OpenCodeFiles.storage(fixtures).resolveSibling("p3.json");
        assertThat(read().undone()).isEmpty();
        String whole = Sandbox.read(part);
        Sandbox.write(part, whole.substring(0, 9));
        assertThat(read().undone()).isEmpty();
        assertThat(read().coverage()).containsExactly(Coverage.SOME);
        Sandbox.write(part, whole);

        fixtures.write(
                ".local/share/opencode/storage/session/global/ses_1.json",
                "{'id':'ses_1','directory':'$ROOT','revert':{'messageID':'m1'}}");
        assertThat(read().undone()).containsExactly(Fixtures.REQUEST, Fixtures.ANSWER);
    }
}
