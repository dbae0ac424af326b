import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class MainTest {
    @Test
    void findsTheDivisor() {
        assertEquals(6, Main.greatestCommonDivisor(12, 18));
    }

    @Test
    void runsOnCjvm() {
        assertEquals("OpenJDK 64-Bit cjvm VM", System.getProperty("java.vm.name"));
    }
}
