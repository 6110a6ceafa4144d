package rekal.bench.notes;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import rekal.bench.corpus.Corpus;
import rekal.bench.measure.Driver;
import rekal.bench.measure.ResultTable;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;

/** Shares a repository's recorded notes and none of its talk, and asks the author and a teammate about the same lines. */
public record NotesOnlySharing(String program, Path folder, ResultTable report) {
    private static final int LINES = 200;
    private static final int MOST_TRIES = 2000;
    private static final long SEED = 31;

    public void run(Corpus staged) {
        SafeFiles.delete(folder);
        Corpus copy = staged.copyTo(folder.resolve("author"));
        String remote = folder.resolve("remote.git").toString();
        copy.git().require("-c", "protocol.file.allow=always", "clone", "--quiet", "--bare", "--shared", ".", remote);
        copy.git().require("remote", "add", "origin", remote);
        Corpus clone = Corpus.obtain(folder.resolve("teammate"), Path.of(remote), _ -> {});
        try (Driver author = new Driver(copy, program);
                Driver teammate = author.in(clone)) {
            author.initWithoutModel();
            Replies.recorded(List.of()).give(author, folder.resolve("prompts"), _ -> true);
            author.set("rekal.share", "notes");
            author.rekal("push", "--yes");
            teammate.set("user.email", "teammate@example.com");
            teammate.initWithoutModel();
            teammate.rekal("sync");
            teammate.rekal("index");
            reportAnswers(author, teammate);
            reportText(author, teammate);
        }
    }

    private void reportAnswers(Driver author, Driver teammate) {
        int noted = 0;
        int equal = 0;
        for (String line : linesOfNotedFiles(author)) {
            Json first = firstAnswer(author, line);
            if (first.text("source").equals("note")) {
                equal += firstAnswer(teammate, line).text("text").equals(first.text("text")) ? 1 : 0;
                if (++noted == LINES) {
                    break;
                }
            }
        }
        report.share("lines with a note: the teammate's first answer is the author's", equal, noted, 0.95);
    }

    /** A seeded draw from HEAD. */
    private static List<String> linesOfNotedFiles(Driver author) {
        List<String> lines = new ArrayList<>();
        author.rekal("query", "--json", "SELECT DISTINCT path FROM note_lines ORDER BY path")
                .output()
                .lines()
                .map(row -> JsonText.parse(row).text("path"))
                .filter(path -> Files.isRegularFile(author.corpus().repository().resolve(path)))
                .forEach(path -> {
                    List<String> text = SafeFiles.read(
                                    author.corpus().repository().resolve(path))
                            .lines()
                            .toList();
                    IntStream.range(0, text.size())
                            .filter(at -> !text.get(at).isBlank())
                            .forEach(at -> lines.add(path + ":" + (at + 1)));
                });
        Collections.shuffle(lines, new Random(SEED));
        return lines.subList(0, Math.min(MOST_TRIES, lines.size()));
    }

    private static Json firstAnswer(Driver driver, String line) {
        return JsonText.parse(driver.rekal("why", "--json", line).output()).get("reasons").items().stream()
                .findFirst()
                .orElse(Json.ABSENT);
    }

    private void reportText(Driver author, Driver teammate) {
        String notes = "SELECT count(*) AS n FROM notes";
        report.share("notes that left", teammate.number(notes), author.number(notes), 0);
        long talk = author.number("SELECT sum(length(content))::BIGINT AS n FROM turns");
        report.share(
                "characters of the conversations that left, as cited statements",
                teammate.number(
                        "SELECT sum(length(content))::BIGINT AS n FROM (SELECT DISTINCT turn_key, content FROM note_citations)"),
                talk,
                0);
        report.count(
                "turns that left with their words",
                teammate.number("SELECT count(*) AS n FROM turns WHERE content <> '[NOT SHARED]'"),
                author.number("SELECT count(*) AS n FROM turns"),
                0);
    }
}
