/** Throwing and catching: near and far, with and without stack traces, explicit and raised by the VM. */
public class Exceptions {
    static final class Rejected extends Exception {
        private static final long serialVersionUID = 1;

        final int code;

        Rejected(int code) {
            super("rejected");
            this.code = code;
        }
    }

    static final class Signal extends RuntimeException {
        private static final long serialVersionUID = 1;

        Signal() {
            super(null, null, false, false);
        }
    }

    static final class Resource implements AutoCloseable {
        private final int id;

        Resource(int id) {
            this.id = id;
        }

        @Override public void close() {
            cleanups++;
            if (id % 4 == 0) throw new IllegalStateException("close");
        }
    }

    static final Signal SIGNAL = new Signal();
    static long cleanups;

    static int descend(int depth, int code) throws Rejected {
        if (depth == 0) throw new Rejected(code);
        return descend(depth - 1, code) + 1;
    }

    static void unwind(int depth) {
        try {
            if (depth == 0) throw SIGNAL;
            unwind(depth - 1);
        } catch (IllegalArgumentException | ArithmeticException never) {
            cleanups = -1;
        } finally {
            cleanups++;
        }
    }

    static long traced(int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            try {
                sum += descend(i % 16, i);
            } catch (Rejected e) {
                sum += e.code;
                if (i % 64 == 15) sum += e.getStackTrace().length;
            }
        }
        return sum;
    }

    static long controlFlow(int count) {
        for (int i = 0; i < count; i++) {
            try {
                unwind(i % 6);
            } catch (Signal e) {
                cleanups += 2;
            }
        }
        return cleanups;
    }

    static long implicit(int count) {
        int[] numbers = {3, 0, 5};
        Object[] things = {"text", null, 7, "more", "words"};
        long sum = 0;
        for (int i = 0; i < count; i++) {
            try {
                sum += i / numbers[i % 4] + ((String) things[i % 5]).length();
            } catch (ArithmeticException e) {
                sum += 1;
            } catch (ArrayIndexOutOfBoundsException e) {
                sum += 20;
            } catch (NullPointerException e) {
                sum += 300;
            } catch (ClassCastException e) {
                sum += 4000;
            }
        }
        return sum;
    }

    @SuppressWarnings("try")
    static int parse(String text, int id) {
        try (Resource resource = new Resource(id)) {
            return Integer.parseInt(text);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("field " + id, e);
        }
    }

    static long wrapped(int count) {
        String[] inputs = {"12", "x", "4096", "-7", "1.5"};
        long sum = 0;
        for (int i = 0; i < count; i++) {
            try {
                sum += parse(inputs[i % inputs.length], i);
            } catch (RuntimeException e) {
                sum += e.getMessage().length() + (e.getCause() == null ? 0 : e.getCause().getSuppressed().length);
            }
        }
        return sum;
    }

    public static void main(String[] args) {
        System.out.println("traced " + traced(140_000));
        System.out.println("control flow " + controlFlow(450_000));
        System.out.println("implicit " + implicit(120_000));
        System.out.println("wrapped " + wrapped(60_000));
    }
}
