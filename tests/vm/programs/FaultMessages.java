// The messages of exceptions that the VM throws itself, helpful NullPointerException messages included.
// test: core
import static kit.Kit.*;
import java.util.*;

public class FaultMessages {
    static class Link { Link next; long[] data; int count; static Link none; Link find(int a, String[] b) { return null; } }

    public static void main(String[] args) {
        Link link = new Link();
        int[][] grid = new int[2][];
        Object text = "text", numbers = new Integer[1];
        explain("getfield", () -> link.next.count);
        explain("putfield", () -> { Link local = link.next; local.count = 1; });
        explain("static", () -> Link.none.next);
        explain("result", () -> link.find(1, args).find(2, null));
        explain("length", () -> link.data.length);
        explain("load", () -> { int row = 1; return grid[row][0]; });
        explain("store", () -> { link.data[3] = 1; });
        explain("unbox", () -> { Integer boxed = null; return boxed + 1; });
        explain("throw", () -> { Error error = null; if (link != null) throw error; });
        explain("monitor", () -> { synchronized (link.next) { link.count++; } });
        explain("interface", () -> { List<String> list = null; return list.add("x"); });
        explain("two sources", () -> (link.count == 0 ? link.next : Link.none).count);
        explain("explicit", () -> new NullPointerException().getMessage());
        explain("static through null", () -> link.next.none);
        explain("index", () -> grid[2]);
        explain("negative index", () -> grid[Integer.MIN_VALUE]);
        explain("negative size", () -> new String[-3]);
        explain("negative inner size", () -> new int[0][-1]);
        attempt("array store", () -> { ((Object[]) numbers)[0] = text; });
        explain("bounds before store", () -> { ((Object[]) numbers)[1] = text; });
        explain("cast", () -> (Integer) text);
        explain("cast across loaders", () -> (Link) text);
        attempt("array cast", () -> (String[]) numbers);
        explain("clone", () -> new FaultMessages().clone());
        attempt("notify", () -> link.notify());
    }
}
