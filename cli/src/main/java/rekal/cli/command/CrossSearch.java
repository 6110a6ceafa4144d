package rekal.cli.command;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.Progress;
import rekal.capture.git.CommitPoint;
import rekal.cli.output.Pasteable;
import rekal.engine.core.Engine;
import rekal.engine.core.ReadView;
import rekal.engine.search.JointSearch;
import rekal.engine.search.Searcher;
import rekal.search.SearchRequest;
import rekal.search.SearchResult;

/** One search of several repositories. A repository that fails is named in a note, and the others are searched. */
final class CrossSearch {
    /** What is asked of one repository, in which {@code --as-of} and the filters name its own commits and files. */
    record Question(SearchRequest request, @Nullable CommitPoint asOf) {}

    private record Member(Searcher searcher, SearchRequest request) {}

    private final SeveralRepositories repositories;
    private final Progress progress;
    private final Map<Path, Member> members = new LinkedHashMap<>();

    CrossSearch(SeveralRepositories repositories, Progress progress) {
        this.repositories = repositories;
        this.progress = progress;
    }

    SearchResult run(Function<Engine, Question> questions) {
        members.putAll(repositories.each(engine -> {
            ReadView view = engine.read(progress);
            Question question = questions.apply(engine);
            return new Member(new Searcher(view, question.asOf()), question.request());
        }));
        Map<Searcher, SearchRequest> requests = new LinkedHashMap<>();
        for (Member member : members.values()) {
            requests.put(member.searcher(), member.request());
        }
        SearchResult found = new JointSearch(requests, repositories::fail).run().orElseThrow(repositories::failure);
        return new SearchResult(
                found.query(),
                found.mode(),
                found.total(),
                found.weak(),
                found.hits().stream().map(hit -> asItWas(hit, found)).toList(),
                found.commits(),
                found.corrections(),
                false,
                Stream.concat(
                                repositories.failures().stream(),
                                found.notes().stream().map(this::located))
                        .toList());
    }

    private SearchResult.Hit asItWas(SearchResult.Hit hit, SearchResult found) {
        Searcher searcher = requireNonNull(members.get(hit.repository())).searcher();
        return searcher.asItWas(found.trimmedTo(List.of(hit))).hits().getFirst();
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
