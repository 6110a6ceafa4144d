package rekal.search.why;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import rekal.index.lucene.CodeAnalyzer;
import rekal.index.lucene.Idf;
import rekal.index.lucene.IndexSnapshot;
import rekal.search.reason.Scorer;
import rekal.search.reason.Topic;

/** The parts of a {@link CodeContext}, with each word weighted by how seldom the conversations use it. {@code names} are the code's whole identifiers. */
record CodeTopics(
        Topic code,
        Topic names,
        Topic comment,
        Topic declaration,
        Topic around,
        Topic change,
        ToDoubleFunction<String> idf) {

    static CodeTopics of(CodeContext context, IndexSnapshot snapshot) {
        ToDoubleFunction<String> idf = new Idf(snapshot);
        Function<String, Topic> topic = text -> Topic.of(CodeContext.termsOf(text), idf);
        return new CodeTopics(
                topic.apply(context.code()),
                Topic.of(
                        CodeAnalyzer.INSTANCE.words(context.code()).stream()
                                .filter(CodeAnalyzer.Word::joined)
                                .map(CodeAnalyzer.Word::term)
                                .toList(),
                        idf),
                topic.apply(context.comment()),
                topic.apply(context.declaration()),
                topic.apply(context.around()),
                topic.apply(context.change()),
                idf);
    }

    /** {@code lead} is what was said just before the edit, which names its task. */
    Scorer scorer(String lead) {
        return Scorer.forCode(List.of(
                new Scorer.Aspect(code, 2.5),
                new Scorer.Aspect(names, 1),
                new Scorer.Aspect(comment, 3.5),
                new Scorer.Aspect(declaration, 0.7),
                new Scorer.Aspect(around, 3.5),
                new Scorer.Aspect(change, 2),
                new Scorer.Aspect(Topic.of(Topic.termsOf(lead), idf), 2)));
    }

    /** For texts that are not known to be about the code, and so must show it by the code's own words. */
    Scorer scorerOfMessages() {
        return Scorer.forCode(List.of(
                new Scorer.Aspect(code, 2),
                new Scorer.Aspect(comment, 2.5),
                new Scorer.Aspect(declaration, 0.5),
                new Scorer.Aspect(around, 2.5)));
    }

    /** Where a text names the code itself. */
    List<Reason.Mark> marks(String text) {
        List<Reason.Mark> marks = new ArrayList<>();
        for (CodeAnalyzer.Word word : CodeAnalyzer.INSTANCE.words(text)) {
            boolean names = (word.joined() || Character.isDigit(word.term().charAt(0)))
                    && (code.weights().containsKey(word.term())
                            || declaration.weights().containsKey(word.term()));
            if (names && (marks.isEmpty() || marks.getLast().end() <= word.start())) {
                marks.add(new Reason.Mark(word.start(), word.end()));
            }
        }
        return marks;
    }
}
