import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

public class Roster {
    enum Grade { A, B, C }

    record Student(String name, int age, Grade grade) {}

    public static void main(String[] args) {
        String[] names = {"Ada", "Bo", "Cy", "Di", "Eve", "Flo", "Gus", "Hal", "Ivy", "Jo"};
        List<Student> students = new ArrayList<>();
        for (int i = 0; i < names.length; i++)
            students.add(new Student(names[i], 18 + i * 7 % 5, Grade.values()[i % 3]));
        students.sort(Comparator.comparingInt(Student::age));
        long older = students.stream().filter(s -> s.age() > 19).count();
        System.out.println(older);
    }
}
