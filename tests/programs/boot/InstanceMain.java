// jdk: 25-
/** A main method need not be static, public, or have a parameter. The launcher fails if it finds none. */
public class InstanceMain {
    private final String made = new String("constructed");

    void main() {
        Check.equal("constructed", made);
        Check.equal(1, new Throwable().getStackTrace().length);
    }
}
