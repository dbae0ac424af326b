// helper
import java.util.ArrayList;
import java.util.List;

/** The frames of an exception, for comparing with what java shows. */
final class Traces {
    private Traces() { }

    /** "Class.method" for each frame, up to but without the first lambda body of the test. */
    static List<String> of(Throwable thrown) {
        List<String> frames = new ArrayList<>();
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (frame.getMethodName().startsWith("lambda$")) break;
            String name = frame.getClassName();
            frames.add(name.substring(name.lastIndexOf('.') + 1) + "." + frame.getMethodName());
        }
        return frames;
    }
}
