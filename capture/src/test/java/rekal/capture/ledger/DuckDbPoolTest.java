package rekal.capture.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import rekal.capture.CacheScope;

class DuckDbPoolTest {
    @Test
    void anInstanceIsLentAgainUntilItsScopeIsClosed() throws SQLException {
        DuckDb first;
        DuckDb second;
        try (CacheScope caches = new CacheScope()) {
            first = DuckDbPool.in(caches).borrow();
            first.release();
            assertThat(DuckDbPool.in(caches).borrow()).isSameAs(first);

            second = DuckDbPool.in(caches).borrow();
            assertThat(second).isNotSameAs(first);
            first.release();
        }
        second.release();

        assertThatThrownBy(first::connect).isInstanceOf(SQLException.class);
        assertThatThrownBy(second::connect).isInstanceOf(SQLException.class);
    }

    @Test
    void withNoScopeAnInstanceEndsWhenItIsReleased() throws SQLException {
        DuckDb instance = DuckDbPool.in(CacheScope.none()).borrow();
        instance.release();

        assertThatThrownBy(instance::connect).isInstanceOf(SQLException.class);
    }
}
