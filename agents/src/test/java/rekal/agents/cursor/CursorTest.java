package rekal.agents.cursor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import rekal.agents.Events;
import rekal.agents.ReaderTestCase;
import rekal.testkit.transcripts.CursorFiles;
import rekal.testkit.transcripts.Fixtures;

class CursorTest extends ReaderTestCase {
    @Test
    void aTranscriptAndTheDatabaseAreOneSessionAndEveryLayoutIsFound() {
        Path transcript = CursorFiles.transcript(fixtures);
        read();
        fixtures.cursorDatabase();
        fixtures.append(transcript, "{'role':'user','message':{'content':'<user_query>$REQUEST</user_query>'}}\n");
        fixtures.write(
                CursorFiles.projectFolder(fixtures) + "flat.jsonl",
                "{'role':'user','message':{'content':'<user_query>flat</user_query>'}}\n");
        fixtures.write(
                CursorFiles.projectFolder(fixtures) + "old.txt",
                "user:\n<user_query>\nold\n</user_query>\n\nassistant:\nLooking.\n[Tool call] Read\n  path: b.txt\n[Tool result] Read\nSeen.\n");

        assertThat(read().turns())
                .containsExactlyInAnyOrder(
                        Fixtures.TURNS.get(0),
                        Fixtures.TURNS.get(1),
                        Fixtures.TURNS.get(0),
                        "human|flat",
                        "human|old",
                        "assistant|Looking.",
                        "assistant|Seen.");
        assertThat(read().calls()).containsExactlyInAnyOrder("a.txt|ok", "b.txt|");
    }

    @Test
    void contextIsDroppedWhereNoQueryIsMarked() {
        fixtures.write(CursorFiles.projectFolder(fixtures) + "c.jsonl", """
                {'role':'user','message':{'content':'<user_info>x</user_info>\\n<rules>x</rules>'}}
                {'role':'user','message':{'content':'<bug_report>It hangs.</bug_report>'}}
                {'role':'user','message':{'content':'<attached_files>x</attached_files><user_query>Is </user_query> a tag?</user_query>'}}
                """);

        assertThat(read().turns())
                .containsExactly("human|<bug_report>It hangs.</bug_report>", "human|Is </user_query> a tag?");
    }

    @Test
    void answersHaveTheLabelsOfTheirOwnQuestionsAndWhatWasTyped() throws IOException {
        String options = "'options':[{'id':'a','label':'%s'},{'id':'b','label':'%s'}]";

        Events events = importText(fixtures.fill("""
                {'data':{'composerId':'c'},'bubbles':[{'type':2,'toolFormerData':{'name':'ask_question','status':'completed',
                'params':{'questions':[{'id':'1','prompt':'Where?',%s},{'id':'2','prompt':'When?',%s},{'id':'3','prompt':'Why?'}]},
                'result':{'answers':[{'questionId':'2','selectedOptionIds':['a','b'],'freeformText':''},
                {'questionId':'1','selectedOptionIds':[]},{'questionId':'3','freeformText':'It is slow.'}]}}}]}
                """.formatted(options.formatted("Here", "There"), options.formatted("Now", "Later"))));

        assertThat(events.turns()).endsWith("human|Now\nLater\nIt is slow.");
    }

    @Test
    void anArgumentInATextGoesOnOverLinesThatAreNotIndented() throws IOException {
        String text = """
                user:
                <user_query>
                Go
                </user_query>

                assistant:
                [Tool call] StrReplace
                  path: a.txt
                  old_string: one
                two
                  new_string: three

                four
                  replace_all: false
                [Tool call] Write
                  path: b.yml
                  contents: job:
                  path: /tmp
                  name: five
                [Tool call] Shell
                  command: make \\
                check
                  description: Run the checks

                [Tool result] Write
                """;

        Events events = importText(text);

        assertThat(events.written()).containsExactly("a.txt|three\n\nfour", "b.yml|job:\n  path: /tmp\n  name: five");
        assertThat(events.calls()).contains("make \\\ncheck|");
        assertThat(events.turns()).containsExactly("human|Go");
        assertThat(events.problems()).isEmpty();
    }
}
