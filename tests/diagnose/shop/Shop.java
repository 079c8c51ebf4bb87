import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntUnaryOperator;

/** Answers /ITEM?COUNT with a price. */
public class Shop extends HttpServlet {
    static final String GREETING = "welcome";
    static final IntUnaryOperator TAX = cents -> cents + cents / 10;

    enum Size { SMALL, LARGE }

    static final class Order {
        final String item;
        final int cents;
        final Order self = this;

        Order(String item, int cents) {
            this.item = item;
            this.cents = cents;
        }

        @Override
        public String toString() {
            Runtime.getRuntime().halt(9);
            return "";
        }
    }

    Order price(String item, long count, double rate) {
        if (count < 0) throw new IllegalArgumentException("negative count");
        return new Order(item, TAX.applyAsInt((int) (count * rate)));
    }

    static void show(Object... values) {}

    static void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static void showEverything() {
        Map<String, Integer> ordered = new LinkedHashMap<>();
        ordered.put("z", 1);
        ordered.put("a", null);
        show(null, true, 'x', 0.1f, Double.NaN, Long.MIN_VALUE, Server.HOSTILE, "y".repeat(5000), Size.LARGE,
                String.class, new int[100], new ArrayList<>(List.of(1, 2)), ordered,
                new HashMap<>(Map.of(1, 2)), new ConcurrentHashMap<>(Map.of(3, 4)));
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String item = request.getPathInfo().substring(1);
        long count = Long.parseLong(request.getQueryString());
        if (item.equals("everything")) showEverything();
        if (item.equals("pause")) pause(count);
        response.getWriter().print(price(item, count, 2.5).cents);
    }
}
