package rekal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.engine.show.ShowRequest;
import rekal.index.link.Footprint;
import rekal.search.SearchRequest;
import rekal.search.why.BlameRequest;
import rekal.search.why.WhyRequest;
import rekal.testkit.UnreportedWork;

/** rekal as a library, through its API alone. */
class RekalTest extends InEngineRepository {
    private static List<String> sessionsBehind(UnreportedWork work, Rekal rekal) {
        return rekal.why(WhyRequest.of(work.target()), Progress.NONE).explanation().sessions().stream()
                .map(source -> source.session().nativeId())
                .toList();
    }

    @Test
    @Tag("long")
    void everyReadIncludesTheCommitJustMadeWithHooksOff() {
        try (Rekal rekal = Rekal.open(repository.environment())) {
            UnreportedWork heron = UnreportedWork.commit(repository, "heron");
            assertThat(sessionsBehind(heron, rekal)).containsExactly(heron.session());

            UnreportedWork egret = UnreportedWork.commit(repository, "egret");
            assertThat(rekal.blame(BlameRequest.of("egret.txt"), Progress.NONE).lines())
                    .extracting(line -> line.writer().session().nativeId())
                    .containsExactly(egret.session());

            UnreportedWork stork = UnreportedWork.commit(repository, "stork");
            assertThat(rekal.show(ShowRequest.whole(stork.session()), Progress.NONE)
                            .orElseThrow()
                            .footprint()
                            .commits())
                    .extracting(Footprint.Made::sha)
                    .containsExactly(stork.commit());

            UnreportedWork crane = UnreportedWork.commit(repository, "crane");
            assertThat(rekal.search(SearchRequest.of("crane"), Progress.NONE).hits())
                    .extracting(hit -> hit.session().nativeId())
                    .containsExactly(crane.session());
        }
    }

    @Test
    void meanwhileHasTheNotesOfTheCommandsAndAPlainCallWaitsWithoutLimit() {
        UnreportedWork work = UnreportedWork.commit(repository, "heron");
        List<String> notes = new ArrayList<>();
        try (Rekal rekal = Rekal.open(repository.environment())) {
            UnreportedWork.whileACommitWaits(repository, () -> {
                assertThat(sessionsBehind(work, rekal.meanwhile(notes::add))).containsExactly(work.session());
                assertThat(notes).containsExactly(UnreportedWork.NOTE);
                assertThat(rekal.search(SearchRequest.of("heron"), Progress.NONE)
                                .notes())
                        .contains(UnreportedWork.NOTE);
            });

            repository.git("config", "rekal.wait", "0");
            UnreportedWork next = UnreportedWork.commit(repository, "egret");
            assertThat(sessionsBehind(next, rekal)).containsExactly(next.session());
        }
    }

    @Test
    void withoutInitAReadNamesThatStep() {
        EngineRepository fresh = new EngineRepository(directory, "fresh");

        assertThatThrownBy(() -> fresh.search(SearchRequest.of("heron")))
                .isInstanceOf(RekalException.class)
                .hasMessageContaining("rekal init");
    }
}
