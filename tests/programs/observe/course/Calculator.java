public class Calculator {
    interface Expression {
        int value();
    }

    record Number(int value) implements Expression {}

    record Operation(char operator, Expression left, Expression right) implements Expression {
        public int value() {
            int a = left.value(), b = right.value();
            return switch (operator) {
                case '+' -> a + b;
                case '-' -> a - b;
                default -> a * b;
            };
        }
    }

    public static void main(String[] args) {
        Expression sum = new Operation('+', new Number(1), new Number(2));
        Expression whole = new Operation('*', sum, new Operation('-', new Number(9), new Number(4)));
        System.out.println(whole.value());
    }
}
