/** Java whose machine code has jump tables, calls, vector instructions and constants. */
public final class Switches {
    private Switches() {}

    static int hotDense(int key, int x) {
        switch (key) {
            case 1: return x + 3;
            case 2: return x * 7;
            case 3: return x ^ 0x55;
            case 4: return x >> 2;
            case 5: return x / 9;
            case 6: return x - 11;
            case 7: return x << 5;
            case 8: return ~x;
            default: return 0;
        }
    }

    static int hotSparse(int key, int x) {
        switch (key) {
            case 0: return x + 3;
            case 1000: return x * 7;
            case 4000: return x ^ 0x55;
            case 9000: return x >> 2;
            case 16000: return x / 9;
            case 25000: return x - 11;
            case 36000: return x << 5;
            case 49000: return ~x;
            case 64000: return x | 17;
            default: return 0;
        }
    }

    static double hotText(String text, Object other, double x) {
        int[] made = new int[text.length()];
        made[0] = text.indexOf('c') + other.hashCode();
        java.util.Arrays.fill(made, text.compareTo(other.toString()));
        return Math.sin(x) * 1.5 + java.util.Arrays.hashCode(made) + System.nanoTime() % 2; // clock
    }

    public static void main(String[] arguments) {
        Object[] others = {"abd", 1, 2L, 'c', new StringBuilder("x")};
        double total = 0;
        for (int i = 0; i < 40_000; i++) {
            total += hotDense(i % 10, i) + hotSparse(i % 10 * (i % 10) * 1000, i);
            total += hotText("abcdef", others[i % others.length], i);
        }
        System.out.println(total > 0);
    }
}
