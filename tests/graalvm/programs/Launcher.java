import java.io.File;
import java.io.IOException;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.Source;

/** Runs a guest program: {@code Launcher LANGUAGE FILE}. Options come from system properties. */
public final class Launcher {
    private Launcher() {}

    public static void main(String[] arguments) throws IOException {
        String language = arguments[0];
        try (Context context = Context.newBuilder(language).allowAllAccess(true).build()) {
            context.eval(Source.newBuilder(language, new File(arguments[1])).build());
        }
    }
}
