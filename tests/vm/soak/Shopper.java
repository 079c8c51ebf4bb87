import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.concurrent.locks.LockSupport;

/** A client that fills one basket after another. It never retries, and throws at a wrong answer. */
class Shopper extends Thread {
    static final long PAUSE_NANOS = 2_000_000;
    static final int TIMEOUT_MILLIS = 120_000;

    long requests, visits;
    private final int port;
    private final String path;
    private final Random random;
    private final boolean keepsAlive;
    private volatile boolean isWanted = true;
    private Socket socket;
    private InputStream in;
    private String cookie;

    Shopper(int port, String path, int seed, boolean keepsAlive) {
        this.port = port;
        this.path = path;
        this.random = new Random(seed);
        this.keepsAlive = keepsAlive;
    }

    void finish() throws InterruptedException {
        isWanted = false;
        join();
    }

    private void connect() throws IOException {
        socket = new Socket(Proxy.NO_PROXY);
        socket.connect(new InetSocketAddress(Soak.LOOPBACK, port));
        socket.setSoTimeout(TIMEOUT_MILLIS);
        in = new BufferedInputStream(socket.getInputStream());
    }

    private void disconnect() throws IOException {
        if (socket != null) socket.close();
        socket = null;
    }

    private String readLine() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int c; (c = in.read()) != '\n'; line.append((char) c))
            if (c < 0) throw new EOFException("no answer to request " + requests);
        return line.toString().strip();
    }

    private String exchange(String form) throws IOException {
        String common = " HTTP/1.1\r\nHost: localhost\r\n" + (keepsAlive ? "" : "Connection: close\r\n")
                + (cookie == null ? "" : "Cookie: " + cookie + "\r\n");
        String request = form.length() < 100 ? "GET " + path + "?" + form + common + "\r\n"
                : "POST " + path + common + "Content-Type: application/x-www-form-urlencoded\r\n"
                        + "Content-Length: " + form.length() + "\r\n\r\n" + form;
        if (socket == null) connect();
        socket.getOutputStream().write(request.getBytes());
        requests++;
        String status = readLine();
        if (!status.equals("HTTP/1.1 200")) throw new IOException(status);
        Map<String, String> headers = new HashMap<>();
        for (String line; !(line = readLine()).isEmpty();) headers.put(line.split(": ")[0], line.split(": ")[1]);
        String body = new String(in.readNBytes(Integer.parseInt(headers.get("Content-Length"))));
        if (cookie == null) cookie = headers.get("Set-Cookie").split(";")[0];
        if ("close".equals(headers.get("Connection"))) disconnect();
        return body;
    }

    private void visit() throws IOException {
        StringJoiner expected = new StringJoiner("\n");
        cookie = null;
        for (int left = 1 + random.nextInt(20); left-- > 0;) {
            String item = Long.toHexString(random.nextLong()).repeat(1 << random.nextInt(9));
            expected.add(item.toUpperCase());
            if (!exchange("item=" + item + (left == 0 ? "&last=" : "")).equals(expected.toString()))
                throw new IOException("a wrong answer to request " + requests);
            LockSupport.parkNanos(PAUSE_NANOS);
        }
        visits++;
    }

    @Override
    public void run() {
        try {
            while (isWanted) visit();
            disconnect();
        } catch (IOException failure) {
            throw new AssertionError(failure);
        }
    }
}
