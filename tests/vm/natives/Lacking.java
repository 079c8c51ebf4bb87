import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;

/** Meets features that the VM lacks, as a program would. */
public class Lacking {
    static class Step extends Event {}

    public static void main(String[] args) throws Exception {
        new Step().commit();
        System.out.println("recorder: " + FlightRecorder.isAvailable());
        Class.forName("jdk.internal.foreign.abi.ProgrammableInvoker");
    }
}
