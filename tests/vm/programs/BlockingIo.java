// Threads blocked in socket and process I/O do not hold up collections and can be woken.
// test: threads collects -Xmx64m
import static kit.Kit.*;
import java.io.*;
import java.net.*;
import java.nio.*;
import java.nio.channels.*;
import java.util.*;

public class BlockingIo {
    public static void main(String[] args) throws Exception {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket server = new ServerSocket(0, 1, loopback); Socket client = new Socket(loopback, server.getLocalPort())) {
            Thread echo = start("echo", () -> { try (Socket s = server.accept()) { s.getInputStream().transferTo(s.getOutputStream()); } });
            for (int round = 1; round <= 3; round++) {
                byte[] sent = new byte[round * 3000];
                new Random(round).nextBytes(sent);
                System.gc();
                client.getOutputStream().write(sent);
                show("echoed", sent.length, Arrays.hashCode(client.getInputStream().readNBytes(sent.length)));
            }
            client.setSoTimeout(10);
            attempt("read timeout", () -> client.getInputStream().read());
            client.setSoTimeout(0);
            client.shutdownOutput();
            show("end of stream", client.getInputStream().read());
            echo.join();
            Thread acceptor = start("acceptor", () -> attempt("closed while accepting", () -> server.accept()));
            Thread.sleep(30);
            server.close();
            acceptor.join();
        }
        Pipe pipe = Pipe.open();
        Thread reader = start("reader", () -> attempt("interrupted read", () -> pipe.source().read(ByteBuffer.allocate(8))));
        Thread.sleep(30);
        reader.interrupt();
        reader.join();
        show("channel open", pipe.source().isOpen());
        ProcessBuilder builder = new ProcessBuilder("sh", "-c", "read line; echo \"$line $EXTRA\"; echo oops >&2; exit 7");
        builder.environment().put("EXTRA", "world");
        Process child = builder.start();
        Thread output = start("output", () -> show("child said", new String(child.getInputStream().readAllBytes()).trim()));
        churn(80);
        try (OutputStream in = child.getOutputStream()) { in.write("hello\n".getBytes()); }
        output.join();
        show("child", new String(child.getErrorStream().readAllBytes()).trim(), child.waitFor(), child.isAlive());
    }
}
