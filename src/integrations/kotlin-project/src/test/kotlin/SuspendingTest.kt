import io.leakchaser.junit.LeakTest
import kotlinx.coroutines.yield

class Session

class SuspendingTest {
    private val sessions = ArrayList<Session>()

    @LeakTest(repeat = 2_000, warmup = 10)
    suspend fun closes() {
        sessions.add(Session())
        yield()
        sessions.clear()
    }

    @LeakTest(repeat = 2_000)
    suspend fun pilesUp() {
        yield()
        sessions.add(Session())
    }
}
