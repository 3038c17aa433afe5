package droidagent.device.process.classes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import droidagent.device.process.classes.SourceMap.Position;
import org.junit.jupiter.api.Test;

class SourceMapTest {
  /** Of a class that Kotlin made for {@code items(…) { Row { … } }}. */
  private static final String ROWS =
      """
      SMAP
      LazyDsl.kt
      Kotlin
      *S Kotlin
      *F
      + 1 LazyDsl.kt
      androidx/LazyDslKt
      + 2 Shelf.kt
      app/ShelfKt
      + 3 Row.kt
      androidx/RowKt
      *L
      1#1,400:1
      40#2,5:401
      90#3,8:406
      *S KotlinDebug
      *F
      + 1 Shelf.kt
      app/ShelfKt
      *L
      41#1:406,8
      *E
      """;

  private static Position positionOf(int line) {
    return new SourceMap(ROWS).positionOf(line, owner -> owner.startsWith("app/"));
  }

  @Test
  void theAppsOwnLineIsWhereItWasWritten() {
    assertEquals(new Position("Shelf.kt", "app/ShelfKt", 43), positionOf(404));
  }

  @Test
  void aLibrarysInlinedLineIsWhereTheAppCalledIt() {
    assertEquals(new Position("Shelf.kt", "app/ShelfKt", 41), positionOf(412));
    assertNull(positionOf(150));
  }
}
