package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.capture.store.SafeFiles;
import rekal.cli.TestRepository;

class AdoptingTest extends WithRemote {
    private String refs() {
        return repository.git("ls-remote", "origin", "refs/rekal/*");
    }

    @Test
    @Tag("long")
    void aSyncNamesARefThatIsGoneAndAdoptingItListsAndAsks() {
        String ref = repository.json("push", "--yes").text("ref");
        String id = ref.substring(ref.lastIndexOf('/') + 1);
        String email = repository.git("config", "user.email");
        TestRepository heir = new TestRepository(SafeFiles.createFolder(directory.resolve("heir")), "unused");
        cloneInto(heir, "clone");
        heir.git("config", "user.email", "other@example.com");
        heir.rekal("init").succeeded();
        heir.rekal("sync").succeeded();
        repository.git("push", "--quiet", "origin", "--delete", ref);

        assertThat(heir.rekal("sync").succeeded().err()).contains("'rekal push --adopt " + id + "'");
        assertThat(heir.rekal("push", "--adopt", email, "--dry-run").succeeded().out())
                .contains(ref + ", of " + email + ", is gone", "Would take over 2 turns of 1 session on origin.");
        assertThat(heir.answering("n\n", "push", "--adopt", email).err())
                .contains("Please write the class", "everyone who can read origin?", "nothing was changed");
        assertThat(refs()).isEmpty();

        Json adopted =
                heir.json("push", "--adopt", id, "--yes").get("adopted").items().getFirst();

        assertThat(adopted.get("authors").texts()).containsExactly(email);
        assertThat(adopted.number("turns")).isEqualTo(2);
        assertThat(refs()).contains(ref);
        assertThat(heir.rekal("sync").succeeded().err()).doesNotContain("--adopt");
        assertThat(heir.rekal("forget", session.id, "--yes").succeeded().err())
                .contains("wrote the adopted " + ref)
                .doesNotContain("still have it");
        assertThat(repository.rekal("push", "--adopt", "nobody").err()).contains("has read no packs of 'nobody'");
    }

    @Test
    void adoptingGoesWithNoOtherWayOfSharing() {
        for (String other : List.of(session.id, "--out=talk.bundle", "--full")) {
            assertThat(repository
                            .rekal("push", "--adopt", "someone", "--dry-run", other)
                            .err())
                    .contains("--adopt does not go with");
        }
    }
}
