import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class CounterTest {
    int count;

    void add() {
        count++;
    }

    @Test
    void bothThreadsCount() throws InterruptedException {
        Thread other = new Thread(this::add, "other");
        other.start();
        add();
        other.join();
        assertEquals(2, count);
    }
}
