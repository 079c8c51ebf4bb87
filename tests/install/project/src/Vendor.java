public class Vendor {
    public static void main(String[] args) {
        System.out.println("forked on " + System.getProperty("java.vm.info"));
    }
}
