import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/** Adds an item to the session's basket, and answers with all its items. */
public class Basket extends HttpServlet {
    private final AtomicLong served = new AtomicLong();

    @Override
    public void init() {
        getServletContext().setAttribute("served", served);
    }

    @Override
    @SuppressWarnings("unchecked")
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        HttpSession session = request.getSession();
        if (session.isNew()) session.setAttribute("items", new ArrayList<String>());
        var items = (List<String>) session.getAttribute("items");
        items.add(request.getParameter("item"));
        // Only a session that is finished with can expire, however slow the machine is.
        if (request.getParameter("last") != null) session.setMaxInactiveInterval(1);
        byte[] body = items.stream().map(item -> item.toUpperCase()).collect(Collectors.joining("\n")).getBytes();
        served.incrementAndGet();
        response.setContentLength(body.length);
        response.getOutputStream().write(body);
    }
}
