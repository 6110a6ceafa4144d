package rekal.bench.quality;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;
import org.apache.lucene.util.QueryBuilder;
import rekal.bench.corpus.Question;
import rekal.bench.measure.Driver;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;

/** The systems that answer questions about one corpus. */
record Contestants(Driver driver) {
    Answer rekal(Question question, String mode) {
        Json result = JsonText.parse(driver.rekal(
                        "search", "--json", "--explain", "--mode", mode, "-n", "" + Answer.DEPTH, "--", question.text())
                .output());
        List<Json> hits = result.get("results").items();
        Map<String, Integer> ranksWithout = new HashMap<>();
        hits.stream()
                .flatMap(hit -> hit.get("explain").fields().keySet().stream())
                .distinct()
                .forEach(signal -> ranksWithout.put(
                        signal,
                        Answer.rankIn(
                                ids(hits.stream()
                                        .sorted(Comparator.comparingDouble(hit -> -scoreWithout(hit, signal)))
                                        .toList()),
                                question)));
        boolean turnShown = hits.stream()
                .limit(5)
                .filter(hit -> question.sessions().contains(hit.get("session").text("native_id")))
                .flatMap(hit -> hit.get("passages").items().stream())
                .anyMatch(passage ->
                        passage.get("ts").isText() && question.turns().contains(Instant.parse(passage.text("ts"))));
        return new Answer(
                question,
                Answer.rankIn(ids(hits), question),
                turnShown,
                tokens(driver.rekal("search", "--mode", mode, "--", question.text())),
                result.get("weak").isTrue(),
                ranksWithout);
    }

    /** Whether the first result of a hybrid search answers it. */
    boolean isFirst(Question question) {
        Json result = JsonText.parse(driver.rekal("search", "--json", "-n", "" + Answer.DEPTH, "--", question.text())
                .output());
        return Answer.rankIn(ids(result.get("results").items()), question) == 1;
    }

    private static double scoreWithout(Json hit, String signal) {
        return hit.get("explain").fields().entrySet().stream()
                .filter(share -> !share.getKey().equals(signal))
                .mapToDouble(share -> Double.parseDouble(share.getValue().toString()))
                .sum();
    }

    private static List<String> ids(List<Json> hits) {
        return hits.stream().map(hit -> hit.get("session").text("native_id")).toList();
    }

    private static int tokens(Driver.Run run) {
        return Math.ceilDiv(run.output().length(), 4);
    }

    List<Answer> peer(Path program, List<Question> questions) {
        SafeFiles.delete(driver.peerIndex());
        driver.run(program.toString(), "index");
        return questions.stream()
                .map(question -> Answer.of(
                        question,
                        JsonText.parse(driver.run(
                                                program.toString(),
                                                "search",
                                                "--json",
                                                "--limit",
                                                "" + Answer.DEPTH,
                                                question.text())
                                        .output())
                                .get("hits")
                                .items()
                                .stream()
                                .map(hit -> hit.get("session").text("id"))
                                .toList(),
                        0))
                .toList();
    }

    /** By the agent's id of each session, what {@code sql} selects as {@code text}. */
    Map<String, List<String>> texts(String sql) {
        return driver.rekal("query", "--json", sql)
                .output()
                .lines()
                .map(JsonText::parse)
                .collect(Collectors.groupingBy(
                        row -> row.text("native_id"),
                        TreeMap::new,
                        Collectors.mapping(row -> row.text("text"), Collectors.toList())));
    }

    Map<String, List<String>> turns() {
        return texts(
                "SELECT native_id, content AS text FROM turns JOIN sessions s ON s.id = session_id ORDER BY native_id, turn_index");
    }

    /** Lucene as it comes: its English analyzer and BM25, with each session's turns as one document. */
    List<Answer> plainBm25(List<Question> questions) throws IOException {
        Map<String, List<String>> sessions = turns();
        List<String> ids = List.copyOf(sessions.keySet());
        try (Analyzer english = new EnglishAnalyzer();
                Directory directory = new ByteBuffersDirectory();
                IndexWriter writer = new IndexWriter(directory, new IndexWriterConfig(english))) {
            writer.addDocuments(sessions.values().stream()
                    .map(turns -> List.of(new TextField("text", String.join("\n", turns), Field.Store.NO)))
                    .toList());
            try (DirectoryReader reader = DirectoryReader.open(writer)) {
                IndexSearcher searcher = new IndexSearcher(reader);
                List<Answer> answers = new ArrayList<>();
                for (Question question : questions) {
                    Query query = new QueryBuilder(english).createBooleanQuery("text", question.text());
                    answers.add(Answer.of(
                            question,
                            query == null
                                    ? List.of()
                                    : Stream.of(searcher.search(query, Answer.DEPTH).scoreDocs)
                                            .map(hit -> ids.get(hit.doc))
                                            .toList(),
                            0));
                }
                return answers;
            }
        }
    }
}
