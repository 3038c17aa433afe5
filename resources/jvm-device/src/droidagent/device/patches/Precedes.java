package droidagent.device.patches;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** This static method, which has no parameters, is called before each of the framework methods. */
@Target(ElementType.METHOD)
@interface Precedes {
  /** Each as {@code class#method}. */
  String[] methods();
}
