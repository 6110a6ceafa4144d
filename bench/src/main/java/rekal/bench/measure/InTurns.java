package rekal.bench.measure;

import java.util.function.IntToDoubleFunction;

/** Two things that were measured alternately, so that the machine's swings hit both. */
public record InTurns(Samples measured, Samples baseline) {
    /** Each side is given the number of the round. They also take turns at going first. */
    public static InTurns take(int rounds, IntToDoubleFunction measured, IntToDoubleFunction baseline) {
        InTurns taken = new InTurns(new Samples(), new Samples());
        for (int round = 0; round < rounds; round++) {
            if (round % 2 == 0) {
                taken.measured.add(measured.applyAsDouble(round));
            }
            taken.baseline.add(baseline.applyAsDouble(round));
            if (round % 2 == 1) {
                taken.measured.add(measured.applyAsDouble(round));
            }
        }
        return taken;
    }
}
