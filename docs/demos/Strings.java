/** Lesson 8: ldc and the string pool. */
public class Strings {
    public static void main(String[] args) {
        String a = "tea";
        String b = "t" + "ea";
        String c = new String("tea");
        String d = c.intern();
        System.out.println(a == b);
        System.out.println(a == c);
        System.out.println(a == d);
    }
}
