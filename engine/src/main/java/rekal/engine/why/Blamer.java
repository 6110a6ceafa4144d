package rekal.engine.why;

import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.AsyncTask;
import rekal.capture.git.Blame;
import rekal.capture.git.History;
import rekal.capture.git.Repository;
import rekal.engine.core.ReadView;
import rekal.engine.trace.Contribution;
import rekal.engine.trace.LineOrigins;
import rekal.index.link.LinkedCommit;
import rekal.index.link.Links;
import rekal.index.lucene.IndexSnapshot;
import rekal.search.why.BlameRequest;
import rekal.search.why.Explanation;
import rekal.search.why.FileBlame;

/** Names the session behind each line of a file. It reads no conversation. */
public record Blamer(ReadView view) {
    private record Edit(int member, int turn, long time) {}

    public FileBlame blame(BlameRequest request) {
        Repository repository = view.repository();
        WhyTarget.Lines target = TargetParser.parse(repository, request);
        LineEvidence evidence = new LineEvidence(view, request.contents() != null);
        AsyncTask<List<Blame>> blaming = AsyncTask.start(() ->
                Blame.of(evidence.past(), target.at(), target.path(), target.file(), target.first(), target.last()));
        Links links = evidence.linksFor(blaming::result, Stream::empty).links();
        List<Contribution> contributions = new LineOrigins(
                        new History(evidence.past()), view.catalog(), links, target.path(), target.file())
                .of(blaming.result());

        FileBlame.@Nullable Writer[] writers =
                view.index((snapshot, _) -> writersOf(contributions, target.last(), snapshot));
        return new FileBlame(
                target.path(),
                blaming.result().stream()
                        .map(line -> new FileBlame.Line(
                                line.number(),
                                line.text().endsWith("\r")
                                        ? line.text().substring(0, line.text().length() - 1)
                                        : line.text(),
                                line.commit(),
                                writers[line.number()]))
                        .toList());
    }

    /** By the number of the line. */
    private static FileBlame.@Nullable Writer[] writersOf(
            List<Contribution> contributions, int lastLine, IndexSnapshot snapshot) throws IOException {
        FileBlame.@Nullable Writer[] writers = new FileBlame.Writer[lastLine + 1];
        Map<Edit, FileBlame.Writer> known = new HashMap<>();
        for (Contribution contribution : contributions) {
            LinkedCommit.Link link = contribution.link();
            Edit edit = new Edit(link.member(), link.turn(), link.time());
            if (!known.containsKey(edit)) {
                known.put(
                        edit,
                        new FileBlame.Writer(
                                snapshot.session(link.family()),
                                new Explanation.Place(
                                        snapshot.session(link.member()).id(),
                                        link.turn(),
                                        link.time() == 0 ? null : Instant.ofEpochMilli(link.time()))));
            }
            writers[contribution.lines().getFirst()] = known.get(edit);
        }
        return writers;
    }
}
