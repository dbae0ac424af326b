// flags: --enable-preview

/** The flag admits preview classes of the running JDK's version, and of no other. */
public class PreviewClass {
    public static void main(String[] args) throws Exception {
        int preview = 0xffff << 16, newest = Runtime.version().feature() + 44;
        Check.equal("T", new Asm(preview | newest, "raw T").load().getName());
        Check.fails(UnsupportedClassVersionError.class, () -> new Asm(preview | newest - 1, "raw T").load());
    }
}
