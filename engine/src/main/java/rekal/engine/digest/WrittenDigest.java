package rekal.engine.digest;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rekal.capture.RekalException;
import rekal.capture.reader.OwnOutput;
import rekal.capture.redact.Redactor;
import rekal.capture.text.RecordTag;
import rekal.capture.text.Resources;
import rekal.engine.notes.WriterCommand;
import rekal.search.digest.DigestPage;
import rekal.search.digest.Digester;
import rekal.search.digest.Point;
import rekal.search.standing.Standing;

/** Has the user's writer shorten a digest, and keeps only the lines of its reply that cite what it was given. */
record WrittenDigest(Digester digester, StandingJudge judge, WriterCommand writer, Redactor redactor) {
    /** The writer chooses from so many times the budget. */
    private static final int MATERIAL = 4;

    /** About what a line takes, with its sources. */
    private static final int TOKENS_OF_A_LINE = 45;

    /** Fewer are what is left of a line that the writer broke off. */
    private static final int FEWEST_LETTERS = 12;

    private static final Pattern CITATION = Pattern.compile("\\s*\\[(S\\d{1,6}(?:[,;] ?S?\\d{1,6})*+)]");
    private static final Pattern NUMBER = Pattern.compile("\\d+");
    private static final Pattern MARKS = Pattern.compile(
            "(?i)^(?:[-*•]|\\d+[.)])?\\s*+(?:\\(?\\**(?:goal|cause|decision|rejected|open|rule|pushback)(?:, \\w+)?[):*]+\\s*)?");

    private static final Comparator<Standing> WORST_LAST = Comparator.comparing(Standing::isDead)
            .thenComparing(standing -> standing.warning().isPresent())
            .thenComparing(Standing::state);

    DigestPage page() {
        List<Point> material = judge.lendTo(lent -> digester.material(MATERIAL, lent));
        if (material.isEmpty()) {
            return judge.lendTo(digester::quoted);
        }
        List<String> lines;
        try {
            lines = redactor.redact(writer.answer(prompt(material)))
                    .lines()
                    .filter(line -> !line.isBlank())
                    .toList();
        } catch (RekalException failure) {
            return quoted(RekalException.reason(failure));
        }
        List<Point> citing = lines.stream()
                .map(line -> pointIn(line, material))
                .flatMap(Optional::stream)
                .toList();
        List<Point> written = citing.stream().distinct().toList();
        if (written.isEmpty()) {
            return quoted(
                    lines.isEmpty()
                            ? "the writer printed nothing"
                            : "none of the writer's " + lines.size() + " line(s) cites a statement that it was given");
        }
        int dropped = lines.size() - citing.size();
        return digester.of(written)
                .noting(Stream.concat(
                                dropped == 0
                                        ? Stream.empty()
                                        : Stream.of("dropped " + dropped + " of the writer's " + lines.size()
                                                + " lines: they cite nothing, or a statement that it was not given."),
                                Stream.of(
                                        "these are your writer's words, not quotes. Each line names the turns that it cited."))
                        .toList());
    }

    private DigestPage quoted(String failure) {
        return judge.lendTo(digester::quoted)
                .noting(List.of(failure.replaceFirst("\\.$", "") + ". This is the quoted digest."));
    }

    private String prompt(List<Point> material) {
        String statements = IntStream.range(0, material.size())
                .mapToObj(number -> {
                    Point point = material.get(number);
                    String speaker = point.isOfAMessage()
                            ? "commit message"
                            : point.sources().getFirst().role().label();
                    String fate = point.standing().isDead() ? ", no longer holds" : "";
                    return "[S" + (number + 1) + "] (" + point.kind().label() + ", " + speaker + fate + ") "
                            + point.words(WrittenDigest::withoutCitations);
                })
                .collect(Collectors.joining("\n"));
        return Resources.text(WrittenDigest.class, "prompt.txt")
                .formatted(
                        OwnOutput.WRITER_PROMPT,
                        RecordTag.around(statements),
                        Math.max(1, digester.budget() / TOKENS_OF_A_LINE));
    }

    private static String withoutCitations(String text) {
        return CITATION.matcher(text).replaceAll("");
    }

    private static Optional<Point> pointIn(String line, List<Point> material) {
        List<Integer> cited = CITATION.matcher(line)
                .results()
                .flatMap(citation -> NUMBER.matcher(citation.group(1)).results())
                .map(number -> Integer.parseInt(number.group()) - 1)
                .toList();
        String text =
                MARKS.matcher(withoutCitations(line).strip()).replaceFirst("").strip();
        if (cited.isEmpty()
                || cited.stream().anyMatch(number -> number < 0 || number >= material.size())
                || text.codePoints().filter(Character::isLetter).count() < FEWEST_LETTERS) {
            return Optional.empty();
        }
        List<Point> sources = cited.stream().map(material::get).toList();
        return Optional.of(new Point(
                sources.getFirst().kind(),
                text,
                sources.stream()
                        .flatMap(point -> point.sources().stream())
                        .distinct()
                        .toList(),
                null,
                sources.getFirst().commit(),
                Collections.max(sources.stream().map(Point::standing).toList(), WORST_LAST)));
    }
}
