public class Josephus {
    static class Seat {
        int number;
        Seat next = this;
    }

    public static void main(String[] args) {
        Seat seat = new Seat();
        for (int n = 1; n < 7; n++) {
            Seat added = new Seat();
            added.number = n;
            added.next = seat.next;
            seat = seat.next = added;
        }
        while (seat.next != seat) {
            seat = seat.next;
            seat.next = seat.next.next;
        }
        System.out.println(seat.number);
    }
}
