package droidagent.device.system;

import java.util.List;

/**
 * Something of the app's that a person sees outside it: a notification, a widget or a shortcut. {@code isInUse} is true for a
 * widget that is on the home screen, and for the notification of a running service. {@code texts} are what a notification says
 * under its title.
 */
public record Entry(Kind kind, String name, List<String> texts, List<Control> controls, boolean isInUse) {
  public enum Kind {
    NOTIFICATION,
    WIDGET,
    SHORTCUT
  }

  /** A button, or a view that takes touches. One that {@code takesText} is a reply. */
  public record Control(String name, boolean takesText) {}
}
