/** Lesson 9: static fields. */
public class Statics {
    public static void main(String[] args) {
        System.out.println(Config.LIMIT);
        System.out.println(Config.early);
        System.out.println(Config.size);
    }
}

class Config {
    static final int LIMIT = 99;
    static int early = twice();
    static int size = 21;
    static int late = twice();

    static int twice() {
        return size * 2;
    }
}
