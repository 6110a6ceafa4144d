package rekal.agents.opencode;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import rekal.agents.ReaderTestCase;
import rekal.capture.session.SessionRef;
import rekal.testkit.transcripts.OpenCodeFiles;

class KiloTest extends ReaderTestCase {
    @Test
    void onlyItsNameTellsAnImportedDatabaseFromOpenCodes() throws IOException {
        Path database = OpenCodeFiles.kiloDatabase(fixtures).file();
        Path renamed = Files.copy(database, database.resolveSibling("backup.db"));

        assertThat(importFile(database).onlyLatest().sessions())
                .map(SessionRef::source)
                .containsExactly("kilo");
        assertThat(importFile(renamed).onlyLatest().sessions())
                .map(SessionRef::source)
                .containsExactly("opencode");
    }
}
