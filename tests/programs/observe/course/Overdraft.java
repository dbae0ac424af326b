public class Overdraft {
    static class Account {
        static int opened;
        final String owner;
        double balance;

        Account(String owner, double balance) {
            this.owner = owner;
            this.balance = balance;
            opened++;
        }

        void withdraw(double amount) {
            if (amount > balance) throw new IllegalStateException("too little");
            balance -= amount;
        }
    }

    public static void main(String[] args) {
        Account account = new Account("Ada", 100);
        try {
            account.withdraw(30.5);
            account.withdraw(80);
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage());
        }
        System.exit(3);
    }
}
