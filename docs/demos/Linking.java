/** Lesson 4: static and virtual calls. */
public class Linking {
    public static void main(String[] args) {
        Animal[] pets = {new Dog(), new Bird()};
        int total = 0;
        for (Animal pet : pets) {
            total = add(total, pet.legs());
        }
        System.out.println(total);
    }

    static int add(int a, int b) {
        return a + b;
    }
}

abstract class Animal {
    abstract int legs();
}

class Dog extends Animal {
    int legs() { return 4; }
}

class Bird extends Animal {
    int legs() { return 2; }
}
