import java.util.ArrayList;
import java.util.List;

/** Java with no guest language in it. It copies a line of its input, and exits with 3. */
public final class Plain {
    private Plain() {}

    static long hotSum(int count) {
        List<Long> kept = new ArrayList<>();
        for (long i = 0; i < count; i++) {
            kept.add(i * 1000); // box
        }
        return kept.get(count - 1);
    }

    public static void main(String[] arguments) throws java.io.IOException {
        long total = 0;
        for (int i = 0; i < 30_000; i++) {
            total += hotSum(100);
        }
        System.in.transferTo(System.out);
        System.exit(total > 0 ? 3 : 1);
    }
}
