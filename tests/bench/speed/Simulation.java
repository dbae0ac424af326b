import java.util.*;

/** Three simulations: a queueing network of events, flocking birds on a grid, and an epidemic of state machines. */
public class Simulation {
    static final class Dice {
        private long state = 11;

        double next() {
            state = state * 6364136223846793005L + 1442695040888963407L;
            return (state >>> 11) * 0x1p-53;
        }

        int below(int bound) {
            return (int) (next() * bound);
        }
    }

    static final Dice dice = new Dice();

    abstract static class Event implements Comparable<Event> {
        final double time;

        Event(double time) {
            this.time = time;
        }

        abstract void happen(Shop shop);

        @Override public int compareTo(Event other) {
            return time < other.time ? -1 : time > other.time ? 1 : 0;
        }
    }

    static final class Arrival extends Event {
        Arrival(double time) {
            super(time);
        }

        @Override void happen(Shop shop) {
            Till shortest = shop.tills.get(0);
            for (Till till : shop.tills) if (till.queue.size() < shortest.queue.size()) shortest = till;
            shortest.queue.add(this);
            if (shortest.queue.size() == 1) shop.events.add(new Departure(time + 8 * dice.next(), shortest));
            shop.events.add(new Arrival(time + 2.1 * dice.next()));
        }
    }

    static final class Departure extends Event {
        private final Till till;

        Departure(double time, Till till) {
            super(time);
            this.till = till;
        }

        @Override void happen(Shop shop) {
            shop.waited += time - till.queue.remove().time;
            if (!till.queue.isEmpty()) shop.events.add(new Departure(time + 8 * dice.next(), till));
        }
    }

    static final class Till {
        final Queue<Arrival> queue = new ArrayDeque<>();
    }

    static final class Shop {
        final PriorityQueue<Event> events = new PriorityQueue<>();
        final List<Till> tills = new ArrayList<>(List.of(new Till(), new Till(), new Till(), new Till()));
        double waited;
    }

    static final class Bird {
        float x = dice.below(320), y = dice.below(320), dx = dice.below(5) - 2, dy = dice.below(5) - 2;
        Bird nextInCell;

        int cell() {
            return ((int) y >> 5) % 10 * 10 + ((int) x >> 5) % 10;
        }

        void steer(Bird neighbours) {
            for (Bird other = neighbours; other != null; other = other.nextInCell) {
                float awayX = x - other.x, awayY = y - other.y, squared = awayX * awayX + awayY * awayY;
                if (other == this || squared > 400) continue;
                dx += (other.dx - dx) * 0.01f + awayX / (squared + 1);
                dy += (other.dy - dy) * 0.01f + awayY / (squared + 1);
            }
            float speed = (float) Math.sqrt(dx * dx + dy * dy) + 0.1f;
            x += 2 * dx / speed;
            y += 2 * dy / speed;
            if (x < 0) x += 320; else if (x >= 320) x -= 320;
            if (y < 0) y += 320; else if (y >= 320) y -= 320;
        }
    }

    static float flock(int steps) {
        Bird[] birds = new Bird[800];
        for (int i = 0; i < birds.length; i++) birds[i] = new Bird();
        for (int step = 0; step < steps; step++) {
            Bird[] cells = new Bird[100];
            for (Bird bird : birds) {
                bird.nextInCell = cells[bird.cell()];
                cells[bird.cell()] = bird;
            }
            for (Bird bird : birds) bird.steer(cells[bird.cell()]);
        }
        return birds[0].x;
    }

    enum Health { WELL, EXPOSED, ILL, IMMUNE }

    static final class Person {
        Health health = Health.WELL;
        int days;
        final Person[] friends = new Person[4];

        void become(Health next, int duration) {
            health = next;
            days = duration;
        }

        void liveOneDay() {
            switch (health) {
                case WELL -> {
                    for (Person friend : friends) {
                        if (friend.health == Health.ILL && dice.next() < 0.2) become(Health.EXPOSED, 3);
                    }
                }
                case EXPOSED -> { if (--days == 0) become(Health.ILL, 2 + dice.below(6)); }
                case ILL -> { if (--days == 0) become(Health.IMMUNE, 10 + dice.below(20)); }
                case IMMUNE -> { if (--days == 0) health = Health.WELL; }
            }
        }
    }

    static int epidemic(int days) {
        Person[] town = new Person[4000];
        Arrays.setAll(town, i -> new Person());
        for (Person person : town) Arrays.setAll(person.friends, i -> town[dice.below(town.length)]);
        for (int i = 0; i < 20; i++) town[i].become(Health.ILL, 5);
        int illDays = 0;
        for (int day = 0; day < days; day++) {
            for (Person person : town) {
                person.liveOneDay();
                if (person.health == Health.ILL) illDays++;
            }
        }
        return illDays;
    }

    public static void main(String[] args) {
        Shop shop = new Shop();
        shop.events.add(new Arrival(0));
        for (int i = 0; i < 80_000; i++) shop.events.remove().happen(shop);
        System.out.println("waited " + (long) shop.waited);
        System.out.println("flock " + (int) flock(250));
        System.out.println("ill " + epidemic(250));
    }
}
