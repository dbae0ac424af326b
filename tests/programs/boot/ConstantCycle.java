import java.lang.constant.ClassDesc;
import java.util.function.Supplier;

/** JDK 25's descriptors of primitive types can be initialised only by way of ConstantDescs, as java's first lambda does. */
public class ConstantCycle {
    public static void main(String[] args) {
        Supplier<String> descriptor = () -> "I";
        Check.equal("int", ClassDesc.ofDescriptor(descriptor.get()).displayName());
    }
}
