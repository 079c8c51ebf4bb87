import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.*;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.ssl.SslHandler;
import java.io.*;
import java.net.*;
import java.security.KeyStore;
import java.util.Arrays;
import javax.net.ssl.*;

/** keytool makes a key, and Netty echoes over TLS on the loopback interface. */
public class NettyRun {
    static SSLContext context() throws Exception {
        File file = new File("keys");
        char[] secret = "secret".toCharArray();
        Class.forName("sun.security.tools.keytool.Main").getMethod("main", String[].class).invoke(null,
            (Object) "-genkeypair -keyalg EC -dname CN=localhost -keystore keys -storepass secret".split(" "));
        KeyStore store = KeyStore.getInstance(file, secret);
        file.delete();
        var keys = KeyManagerFactory.getInstance("PKIX");
        var trust = TrustManagerFactory.getInstance("PKIX");
        keys.init(store, secret);
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLSv1.3");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    static Channel serve(SSLContext context, EventLoopGroup group) throws InterruptedException {
        return new ServerBootstrap().group(group).channel(NioServerSocketChannel.class)
            .childHandler(new ChannelInitializer<Channel>() {
                @Override protected void initChannel(Channel channel) {
                    SSLEngine engine = context.createSSLEngine();
                    engine.setUseClientMode(false);
                    channel.pipeline().addLast(new SslHandler(engine), new ChannelInboundHandlerAdapter() {
                        @Override public void channelRead(ChannelHandlerContext peer, Object bytes) {
                            peer.writeAndFlush(bytes);
                        }
                    });
                }
            }).bind(InetAddress.getLoopbackAddress(), 0).sync().channel();
    }

    public static void main(String[] args) throws Exception {
        SSLContext context = context();
        var server = (InetSocketAddress) serve(context, new NioEventLoopGroup(2)).localAddress();
        Work work = new Work(6);
        long sum = 0;
        for (int client = 0; client < Work.scaled(20); client++) {
            try (Socket socket = context.getSocketFactory().createSocket(server.getAddress(), server.getPort())) {
                socket.setTcpNoDelay(true);
                for (int turn = 0; turn < 200; turn++) {
                    byte[] sent = work.words(1 + work.next(1000), 5000).getBytes();
                    socket.getOutputStream().write(sent);
                    sum = Work.mix(sum, Arrays.hashCode(socket.getInputStream().readNBytes(sent.length)));
                }
            }
        }
        Work.report("echoed", sum);
        System.exit(0);
    }
}
