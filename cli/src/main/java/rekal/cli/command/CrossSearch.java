package rekal.cli.command;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.Progress;
import rekal.cli.output.Pasteable;
import rekal.engine.core.Engine;
import rekal.engine.core.ReadView;
import rekal.engine.search.JointSearch;
import rekal.engine.search.Searcher;
import rekal.engine.why.DroppedWork;
import rekal.search.SearchRequest;
import rekal.search.SearchResult;

/** One search of several repositories. A repository that fails is named in a note, and the others are searched. */
final class CrossSearch {
    /** What is asked of one repository, in which {@code --as-of} and the filters name its own commits and files. */
    record Question(SearchRequest request, @Nullable Instant asOf) {}

    private record Member(ReadView view, Question question) {}

    private final SeveralRepositories repositories;
    private final Progress progress;
    private final Map<Path, Member> members = new LinkedHashMap<>();

    CrossSearch(SeveralRepositories repositories, Progress progress) {
        this.repositories = repositories;
        this.progress = progress;
    }

    SearchResult run(Function<Engine, Question> questions) {
        members.putAll(repositories.each(engine -> new Member(engine.read(progress), questions.apply(engine))));
        Map<Searcher, SearchRequest> requests = new LinkedHashMap<>();
        for (Member member : members.values()) {
            requests.put(new Searcher(member.view()), member.question().request());
        }
        SearchResult found = new JointSearch(requests, repositories::fail).run().orElseThrow(repositories::failure);
        return new SearchResult(
                found.query(),
                found.mode(),
                found.total(),
                found.weak(),
                found.hits().stream().map(hit -> asOf(hit, found)).toList(),
                found.corrections(),
                false,
                Stream.concat(
                                repositories.failures().stream(),
                                found.notes().stream().map(this::located))
                        .toList());
    }

    boolean wasDropped(SearchResult.Hit hit) {
        return new DroppedWork(memberOf(hit).view()).isOf(hit.session());
    }

    private SearchResult.Hit asOf(SearchResult.Hit hit, SearchResult found) {
        Member member = memberOf(hit);
        Instant moment = member.question().asOf();
        return moment == null
                ? hit
                : new Searcher(member.view())
                        .asOf(found.trimmedTo(List.of(hit)), moment)
                        .hits()
                        .getFirst();
    }

    private Member memberOf(SearchResult.Hit hit) {
        return requireNonNull(members.get(hit.repository()));
    }

    /** Makes the commands in a note name the repository that the note is about. */
    private String located(String note) {
        return members.keySet().stream()
                .filter(folder -> members.size() == 1 || note.startsWith(folder + ": "))
                .findFirst()
                .map(folder -> new Pasteable(folder).within(note))
                .orElse(note);
    }
}
