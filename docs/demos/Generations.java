/** Lesson 10: from Eden to the old generation. */
public class Generations {
    public static void main(String[] args) {
        System.gc(); // Clears start-up's objects away.
        Person ann = new Person(1, null);
        for (int day = 2; day < 12; day++) {
            ann.friend = new Person(day, ann);
            byte[] lunch = new byte[400_000];
        }
        System.out.println(ann.friend.id);
    }
}

class Person {
    int id;
    Person friend;

    Person(int id, Person friend) {
        this.id = id;
        this.friend = friend;
    }
}
