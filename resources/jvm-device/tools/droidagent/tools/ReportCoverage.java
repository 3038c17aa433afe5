package droidagent.tools;

import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.analysis.IBundleCoverage;
import org.jacoco.core.analysis.ICounter;
import org.jacoco.core.tools.ExecFileLoader;
import org.jacoco.report.IReportVisitor;
import org.jacoco.report.MultiSourceFileLocator;
import org.jacoco.report.xml.XMLFormatter;

/** {@code ReportCoverage OUT.xml COUNTED.jar HITS.exec...}: writes JaCoCo's report, and prints {@code methods RUN ALL}. */
public final class ReportCoverage {
  private static final int TAB_WIDTH = 4;

  private ReportCoverage() {}

  public static void main(String[] args) throws IOException {
    ExecFileLoader hits = new ExecFileLoader();
    for (String file : List.of(args).subList(2, args.length)) {
      try {
        hits.load(new File(file));
      } catch (EOFException cutShort) {
        System.out.println("the end of " + file + " is missing");
      }
    }
    CoverageBuilder coverage = new CoverageBuilder();
    new Analyzer(hits.getExecutionDataStore(), coverage).analyzeAll(new File(args[1]));
    IBundleCoverage bundle = coverage.getBundle("droidagent");
    try (OutputStream xml = new BufferedOutputStream(new FileOutputStream(args[0]))) {
      IReportVisitor report = new XMLFormatter().createVisitor(xml);
      report.visitInfo(List.of(), List.of());
      report.visitBundle(bundle, new MultiSourceFileLocator(TAB_WIDTH));
      report.visitEnd();
    }
    ICounter methods = bundle.getMethodCounter();
    System.out.println("methods " + methods.getCoveredCount() + " " + methods.getTotalCount());
  }
}
