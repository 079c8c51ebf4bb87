import static org.junit.jupiter.api.Assertions.*;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;
import static org.mockito.Mockito.*;

import java.util.*;
import org.junit.jupiter.api.*;
import org.junit.platform.launcher.core.*;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** JUnit 5 runs tests that use Mockito's generated classes. One of them fails on purpose. */
public class MockRun {
    @RepeatedTest(300)
    void stubs(RepetitionInfo info) {
        Map<?, ?> map = mock(Map.class);
        when(map.size()).thenReturn(info.getCurrentRepetition()).thenThrow(new IllegalStateException());
        assertEquals(info.getCurrentRepetition(), map.size());
        assertThrows(IllegalStateException.class, map::size);
        verify(map, times(2)).size();
    }

    @Test
    void fails() {
        verify(mock(Runnable.class)).run();
    }

    public static void main(String[] args) {
        var listener = new SummaryGeneratingListener();
        var request = LauncherDiscoveryRequestBuilder.request().selectors(selectClass(MockRun.class));
        LauncherFactory.create().execute(request.build(), listener);
        System.out.println(listener.getSummary().getTestsSucceededCount() + " pass");
        listener.getSummary().getFailures().forEach(each -> System.out.println(each.getException()));
    }
}
