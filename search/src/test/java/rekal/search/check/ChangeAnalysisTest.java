package rekal.search.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rekal.capture.git.ChangedFile;

class ChangeAnalysisTest {
    private static final String GUARD = "if (parcel.isInsured()) { throw new NeedsSignature(parcel); }\n";

    private static List<Loss.Kind> lossesOf(ChangedFile... files) {
        return new ChangeAnalysis(List.of(files), true)
                .losses().stream().map(Loss::kind).toList();
    }

    /** In these texts, a tilde is a line break. */
    private static ChangedFile edit(String before, String after) {
        return ChangedFile.between(
                "src/Parcel.java",
                "open();\n" + before.replace('~', '\n') + "\nclose();\n",
                "open();\n" + after.replace('~', '\n') + "\nclose();\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '§', quoteCharacter = '¶', textBlock = """
            send(parcel, "express", 30);           § send( parcel,'express',30 )
            send(parcel, "express", 30);           § send(~    parcel,~    "express",~    30,~);
            send(parcel,~    "express", 30);       § send(parcel, "express", 30);
            send(parcel, 30); // in days           § send(parcel, 30); // in working days
            // Insured parcels need a signature.   § ¶¶
            send(parcel, 30);                      § send(parcel, 30, tracking);
            if (parcel.isInsured()) {              § if (parcel.isInsured() || parcel.isFragile()) {
            static final int MAX_WEIGHT = 30;      § static final int HEAVIEST = 30;
            void leave(Parcel parcel) {            § void dropOff(Parcel item) {
            weight := scale.read(parcel)           § grams := scale.read(parcel)
            weight := scale.read(parcel)           § weight = scale.read(parcel)
            carrier.book(parcel);~carrier.bill(x); § courier.book(parcel);~courier.bill(x);
            book(parcel);~bill(parcel);~log(all);  § log(all);~book(parcel);~bill(parcel);
            import java.util.concurrent.Semaphore; § ¶¶
            <<<<<<< HEAD~limit = 30;~=======~limit = 40;~>>>>>>> topic § limit = 40;
            """)
    void whatKeepsItsEffectIsNoLoss(String before, String after) {
        assertThat(lossesOf(edit(before, after))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '§', quoteCharacter = '¶', textBlock = """
            DELETED   § requireSignature(parcel);               § ¶¶
            DELETED   § requireSignature(parcel);               § // requireSignature(parcel);
            ALTERED   § static final int MAX_WEIGHT = 30;       § static final int MAX_WEIGHT = 300;
            ALTERED   § options.verifyTls = true;               § options.verifyTls = false;
            ALTERED   § if (weight <= limit) {                  § if (weight < limit) {
            ALTERED   § if (parcel.isInsured()) {               § if (!parcel.isInsured()) {
            ALTERED   § if (isHome && !parcel.isInsured()) {    § if (isHome) {
            REWRITTEN § fetch(address, timeout=5)               § fetch(address)
            REWRITTEN § lifetime = Duration.ofSeconds(30);      § lifetime = Duration.ofMinutes(30);
            REWRITTEN § config.mode = "strict";                 § config.mode = "lenient";
            REWRITTEN § sleep(random.nextLong(ceiling));        § Thread.yield();
            """)
    void whatLosesItsEffectIsTold(Loss.Kind kind, String before, String after) {
        assertThat(lossesOf(edit(before, after))).containsExactly(kind);
    }

    @Test
    void aMoveToAnotherFileIsNoLossAlsoIfTheLineIsTouchedUp() {
        ChangedFile from = ChangedFile.between("src/Parcel.java", GUARD, "");

        assertThat(lossesOf(from)).containsExactly(Loss.Kind.DELETED);
        assertThat(lossesOf(from, ChangedFile.between("src/Rules.java", "", "    " + GUARD)))
                .isEmpty();
        assertThat(lossesOf(from, ChangedFile.between("src/Rules.java", "", GUARD.replace("(parcel)", "(parcel, at)"))))
                .isEmpty();
    }

    @Test
    void testsCountOnlyInAChangeOfNothingElseAndGeneratedFilesNever() {
        ChangedFile test = ChangedFile.between("src/ParcelTest.java", GUARD, "");

        assertThat(lossesOf(test)).containsExactly(Loss.Kind.DELETED);
        assertThat(lossesOf(test, edit("book(parcel);", "book(parcel);~log(parcel);")))
                .isEmpty();
        assertThat(lossesOf(ChangedFile.between("package-lock.json", GUARD, "")))
                .isEmpty();
    }
}
