import java.util.*;

/** Reads CSV with a state machine, compiles its formulas for a small stack machine, and recalculates them. */
public class Spreadsheet {
    static final int COLUMNS = 6, PUSH = 0, CELL = 1, ADD = 2, SUBTRACT = 3, MULTIPLY = 4, DIVIDE = 5, MAX = 6, END = 7;

    static List<String> fields(String csv) {
        List<String> fields = new ArrayList<>();
        StringBuilder field = new StringBuilder();
        boolean quoted = false;
        for (int i = 0; i < csv.length(); i++) {
            char c = csv.charAt(i);
            if (c == '"') {
                quoted = !quoted;
            } else if (quoted || c != ',' && c != '\n') {
                field.append(c);
            } else {
                fields.add(field.toString().trim());
                field.setLength(0);
            }
        }
        return fields;
    }

    static final class Compiler {
        private final char[] text;
        private final int[] code = new int[64];
        private int position, size;

        Compiler(String formula) {
            text = (formula.toUpperCase(Locale.ROOT) + "$").toCharArray();
        }

        private boolean accept(char expected) {
            while (Character.isWhitespace(text[position])) position++;
            if (text[position] != expected) return false;
            position++;
            return true;
        }

        private void emit(int word) {
            code[size++] = word;
        }

        private int number() {
            int value = 0;
            while (text[position] >= '0' && text[position] <= '9') value = value * 10 + text[position++] - '0';
            return value;
        }

        private void operand() {
            if (accept('(')) {
                for (sum(); accept(','); emit(MAX)) sum();
                accept(')');
            } else if (Character.isLetter(text[position])) {
                emit(CELL);
                emit(text[position++] - 'A' + number() * COLUMNS);
            } else {
                emit(PUSH);
                emit(number());
            }
        }

        private void product() {
            operand();
            for (boolean times; (times = accept('*')) || accept('/'); emit(times ? MULTIPLY : DIVIDE)) operand();
        }

        private void sum() {
            product();
            for (boolean plus; (plus = accept('+')) || accept('-'); emit(plus ? ADD : SUBTRACT)) product();
        }

        int[] compile() {
            sum();
            emit(END);
            return Arrays.copyOf(code, size);
        }
    }

    static double evaluate(int[] code, double[] cells, double[] stack) {
        for (int pc = 0, top = -1; ; ) {
            switch (code[pc++]) {
                case PUSH -> stack[++top] = code[pc++];
                case CELL -> stack[++top] = cells[code[pc++]];
                case ADD -> stack[--top] += stack[top + 1];
                case SUBTRACT -> stack[--top] -= stack[top + 1];
                case MULTIPLY -> stack[--top] *= stack[top + 1];
                case DIVIDE -> stack[--top] /= stack[top + 1];
                case MAX -> stack[--top] = Math.max(stack[top], stack[top + 1]);
                default -> {
                    return stack[top];
                }
            }
        }
    }

    public static void main(String[] args) {
        StringBuilder csv = new StringBuilder();
        for (int row = 0; row < 2500; row++) {
            csv.append(row * 37 % 101).append(", ").append(row % 53).append('.').append(row % 100)
                    .append(",=a# * b#,\"=(c# - 250, 0, a#) * 20 / 100\",=c# + d#,=f@ + e# / (1 + a#)\n"
                            .replace("#", Integer.toString(row)).replace("@", Integer.toString(Math.max(row - 1, 0))));
        }
        List<String> fields = fields(csv.toString());
        double[] cells = new double[fields.size()], stack = new double[16];
        int[][] formulas = new int[cells.length][];
        for (int i = 0; i < cells.length; i++) {
            String field = fields.get(i);
            if (field.startsWith("=")) formulas[i] = new Compiler(field.substring(1)).compile();
            else cells[i] = field.contains(".") ? Double.parseDouble(field) : Integer.parseInt(field);
        }
        for (int edit = 0; edit < 120; edit++) {
            cells[edit * COLUMNS] += edit;
            for (int i = 0; i < cells.length; i++) if (formulas[i] != null) cells[i] = evaluate(formulas[i], cells, stack);
        }
        System.out.println("total " + (long) cells[cells.length - 1]);
    }
}
