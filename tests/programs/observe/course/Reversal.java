public class Reversal {
    static class Node {
        int value;
        Node next;

        Node(int value, Node next) {
            this.value = value;
            this.next = next;
        }
    }

    static Node reverse(Node head) {
        Node previous = null;
        while (head != null) {
            Node rest = head.next;
            head.next = previous;
            previous = head;
            head = rest;
        }
        return previous;
    }

    public static void main(String[] args) {
        Node list = null;
        for (int i = 30; i > 0; i--) list = new Node(i, list);
        list.next = list.next.next;
        list = reverse(list);
        System.out.println(list.value);
    }
}
