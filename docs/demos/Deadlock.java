/** Lesson 14: two locks, taken in two orders. */
public class Deadlock {
    static class Account {
        int balance = 100;
    }

    static void pay(Account from, Account to) {
        synchronized (from) {
            from.balance -= 10;
            synchronized (to) {
                to.balance += 10;
            }
        }
    }

    public static void main(String[] args) {
        Account a = new Account(), b = new Account();
        new Thread(() -> pay(b, a), "other").start();
        pay(a, b);
    }
}
