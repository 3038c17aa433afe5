package droidagent.checks;

import dalvik.annotation.optimization.ReachabilitySensitive;

/** Compares with a zero on the left. The annotation keeps R8 from turning the comparisons round. */
final class Comparisons {
  private Comparisons() {}

  @ReachabilitySensitive
  static String zeroAgainst(int number) {
    int zero = 0;
    int one = 1;
    return (zero < number) + " " + (zero <= number) + " " + (zero > number) + " " + (zero >= number) + " " + (zero < one);
  }
}
