/** Lesson 10: from Eden to old age. */
public class Generations {
    public static void main(String[] args) {
        System.gc(); // Empties Eden.
        Person ann = new Person(0);
        for (int day = 1; day <= 10; day++) {
            ann.friend = new Person(day);
            byte[] lunch = new byte[500_000];
        }
        System.out.println(ann.friend.id);
    }
}

class Person {
    int id;
    Person friend;

    Person(int id) {
        this.id = id;
    }
}
