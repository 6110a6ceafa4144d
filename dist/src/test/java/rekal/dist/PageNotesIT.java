package rekal.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.testkit.Needs;
import rekal.testkit.UnreportedWork;

@Tag("long")
@Needs({"chromium", "chromedriver"})
class PageNotesIT {
    @TempDir
    Path directory;

    @Test
    void aCommitThatNoHookReportedIsCapturedOrNamedAboveTheView() {
        try (OpenPage page = OpenPage.of(directory, sandbox -> sandbox.commit("README"))) {
            page.sandbox().git("config", "rekal.wait", "1");
            UnreportedWork.whileACommitWaits(page.sandbox(), () -> {
                assertThat(page.open("file?id=README"))
                        .contains("not captured yet")
                        .doesNotContain("No recorded session");
                page.open("file?id=README&line=1");
                assertThat(page.find(".why:has(.close)").getText())
                        .contains("not known yet")
                        .doesNotContain("typed by hand");
                assertThat(page.find("#notes p").getText()).isEqualTo(UnreportedWork.NOTE);
            });

            page.sandbox().git("config", "rekal.wait", "60");
            UnreportedWork work = UnreportedWork.commit(page.sandbox(), "heron");
            page.open("file?id=heron.txt&line=1");
            assertThat(page.find(".why:has(.close)").getText()).contains(work.reason());
            assertThat(page.texts("#notes p")).isEmpty();

            UnreportedWork.commit(page.sandbox(), "egret");
            page.open("report");
            assertThat(page.texts(".tile")).contains("67%written by agents");
        }
    }
}
