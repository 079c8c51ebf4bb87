import java.io.File;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.analysis.IClassCoverage;
import org.jacoco.core.tools.ExecFileLoader;

/** For JaCoCo's data file and a jar, prints each class with its lines that ran and did not. */
public class Coverage {
    public static void main(String[] args) throws Exception {
        ExecFileLoader data = new ExecFileLoader();
        CoverageBuilder coverage = new CoverageBuilder();
        data.load(new File(args[0]));
        new Analyzer(data.getExecutionDataStore(), coverage).analyzeAll(new File(args[1]));
        for (IClassCoverage cls : coverage.getClasses())
            System.out.println(cls.getName() + "," + cls.getLineCounter().getCoveredCount() + ","
                + cls.getLineCounter().getMissedCount());
    }
}
