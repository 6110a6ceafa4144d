package rekal.engine.core;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpareCoresTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            # cores, load, own load, spare
            2,  .55, .5,  2
            2,  1,   .98, 2
            2,  1,   .66, 1
            2,  1,   .5,  1
            1,  1,   1,   1
            8,  1,   .5,  4
            8,  1,   .01, 1
            8,  .1,  .2,  8
            8,  -1,  .1,  1
            8,  NaN, NaN, 1
            """)
    void whatOthersLeaveIsSpare(int cores, double load, double ownLoad, int spare) {
        assertThat(SpareCores.among(cores, load, ownLoad)).isEqualTo(spare);
    }
}
