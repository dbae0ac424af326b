import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;
import java.util.Queue;

public class Breadth {
    static class Town {
        final String name;
        int distance = -1;
        final List<Town> roads = new ArrayList<>();

        Town(String name) {
            this.name = name;
        }
    }

    public static void main(String[] args) {
        Town a = new Town("A"), b = new Town("B"), c = new Town("C"), d = new Town("D"), e = new Town("E");
        a.roads.addAll(List.of(b, c));
        b.roads.add(d);
        c.roads.addAll(List.of(d, e));
        e.roads.add(a);
        Queue<Town> queue = new LinkedList<>(List.of(a));
        a.distance = 0;
        while (!queue.isEmpty()) {
            Town town = queue.remove();
            for (Town next : town.roads) {
                if (next.distance >= 0) continue;
                next.distance = town.distance + 1;
                queue.add(next);
            }
        }
        System.out.println(e.distance);
    }
}
