package rekal.index.link;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Timeline.CACHE;
import static rekal.testkit.Timeline.RETRY;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.testkit.Sandbox;

class LinksFileTest extends InLinkedRepository {
    @Test
    void linksAreReadAsTheyWereWrittenAndADamagedFileAsNone() {
        agentWrites("Retry.java", RETRY);
        timeline.type("Retry.java", RETRY.replace("= 12;", "= 12"));
        String commit = timeline.commit("Retry");
        repository.git("mv", "Retry.java", "Backoff.java");
        timeline.commit("Rename");
        agentWrites("Cache.java", CACHE);
        timeline.commit("Cache");
        timeline.later("revert", "--no-edit", "HEAD");
        Links links = links().with(new LinkBacklog(List.of("unread"), List.of("unsettled"), 2));
        assertThat(List.of(
                        links.undone(),
                        links.moves(),
                        links.commits().get(commit).respelt()))
                .noneMatch(Map::isEmpty);
        Store store = Store.of(open());
        SafeFiles.createFolder(store.index());

        new LinksFile(store).write(links);
        assertThat(new LinksFile(store).read()).usingRecursiveComparison().isEqualTo(links);

        Sandbox.write(store.links(), "damaged");
        assertThat(new LinksFile(store).read()).isEqualTo(Links.none());
    }
}
