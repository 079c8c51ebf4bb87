import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Leak SESSIONS: a cache that gains that many sessions, of 6.4 objects on average, at each pause. */
public class Leak {
    static class Account {
        long id;
        byte level;
    }

    static class Session extends Account {
        final String user;
        final int[] visits = new int[3];
        final Profile profile;
        Session referrer;

        Session(int id, Profile profile) {
            this.id = id;
            this.profile = profile;
            user = "user-" + id;
        }
    }

    static class Profile {
        final byte[] picture = new byte[100];
    }

    static class Local {}

    static class Watched {}

    static final Map<Long, Session> cache = new HashMap<>();
    static final List<Profile> profiles = new ArrayList<>();
    static final Map<Integer, String> index = new TreeMap<>();
    static final List<Session> recent = new LinkedList<>();
    static WeakReference<Watched> shortcut;
    static Object[][] detour;

    static void grow(int sessions) {
        for (int i = 0; i < sessions; i++) {
            int id = 1000 + cache.size();
            if (i % 20 == 0) {
                profiles.add(new Profile());
            }
            Session session = new Session(id, profiles.get(profiles.size() - 1));
            session.referrer = i % 7 == 0 ? cache.get((long) id - 1 - i % 100) : null;
            cache.put((long) id, session);
            if (i % 10 == 0) {
                index.put(id, session.user);
                recent.add(session);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Local local = new Local();
        detour = new Object[][] {{null, new Watched()}};
        shortcut = new WeakReference<>((Watched) detour[0][1]);
        do {
            grow(Integer.parseInt(args[0]));
        } while (Waiting.pause());
        Reference.reachabilityFence(local);
    }
}
