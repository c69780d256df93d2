import com.oracle.truffle.api.CallTarget;
import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.CompilerDirectives.CompilationFinal;
import com.oracle.truffle.api.frame.VirtualFrame;
import com.oracle.truffle.api.nodes.RootNode;
import org.graalvm.polyglot.Context;

/** A node with the bug that causes deoptimisation cycles: its cache never becomes generic. */
public final class Cycle extends RootNode {
    @CompilationFinal private int cached;

    private Cycle() {
        super(null);
    }

    @Override
    public Object execute(VirtualFrame frame) {
        int value = (int) frame.getArguments()[0];
        if (value != cached) { // cycle
            CompilerDirectives.transferToInterpreterAndInvalidate();
            cached = value;
        }
        return cached;
    }

    @Override
    public String getName() {
        return "hotCycle";
    }

    @Override
    public String toString() {
        return getName();
    }

    public static void main(String[] arguments) {
        try (Context context = Context.create()) {
            context.enter();
            CallTarget target = new Cycle().getCallTarget();
            for (int call = 0; call < 30_000; call++) {
                target.call(call / 2_500 % 2);
            }
            context.leave();
        }
    }
}
