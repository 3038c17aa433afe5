package droidagent.device.system;

import android.content.Context;
import android.hardware.Sensor;
import android.hardware.SensorEvent;
import android.hardware.SensorManager;
import android.location.Location;
import android.location.LocationManager;
import android.os.Handler;
import android.os.Looper;
import android.os.SystemClock;
import droidagent.device.clock.VirtualClock;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.SensorBuilder;
import org.robolectric.shadows.ShadowLocationManager;
import org.robolectric.shadows.ShadowSensorManager;

/** A phone that lies still on a table, in Greenwich unless it is moved. Each listener gets one reading, and each new location. */
public final class Sensors {
  private static final Map<Integer, float[]> READINGS =
      Map.of(
          Sensor.TYPE_ACCELEROMETER, new float[] {0, 0, 9.81f},
          Sensor.TYPE_GRAVITY, new float[] {0, 0, 9.81f},
          Sensor.TYPE_GYROSCOPE, new float[] {0, 0, 0},
          Sensor.TYPE_MAGNETIC_FIELD, new float[] {0, 19.5f, -45},
          Sensor.TYPE_ROTATION_VECTOR, new float[] {0, 0, 0, 1, 0},
          Sensor.TYPE_LIGHT, new float[] {300},
          Sensor.TYPE_PROXIMITY, new float[] {5});
  private static final List<String> PROVIDERS = List.of(LocationManager.GPS_PROVIDER, LocationManager.NETWORK_PROVIDER);
  private static final long DELAY_MILLIS = 200;

  private static final double[] GREENWICH = {51.4779, -0.0015};

  /** The app's process has asked each of these for updates. */
  private static final Set<LocationManager> LISTENED_TO = new LinkedHashSet<>();

  private static volatile double[] coordinates = GREENWICH;

  private Sensors() {}

  /** To a latitude and a longitude, or with null back to the usual place. */
  public static synchronized void moveTo(double[] place) {
    double[] earlier = coordinates;
    coordinates = place == null ? GREENWICH : place;
    if (!Arrays.equals(earlier, coordinates)) {
      List.copyOf(LISTENED_TO).forEach(Sensors::sendLocation);
    }
  }

  static synchronized void processEnded() {
    LISTENED_TO.clear();
  }

  /** Call for each process, since the shadows forget these with the last one's listeners. */
  static void install(Context app) {
    ShadowSensorManager sensors = Shadow.extract(app.getSystemService(SensorManager.class));
    for (int type : new TreeSet<>(READINGS.keySet())) {
      sensors.addSensor(SensorBuilder.newBuilder().setType(type).setName("Sensor " + type).build());
    }
    ShadowLocationManager locations = Shadow.extract(app.getSystemService(LocationManager.class));
    PROVIDERS.forEach(provider -> locations.setProviderEnabled(provider, true));
  }

  /** Each context has a manager of its own, whose shadow starts with no location. */
  @SuppressWarnings("deprecation") // Its replacement would call the listeners too.
  public static void locate(LocationManager manager) {
    ShadowLocationManager locations = Shadow.extract(manager);

    for (String provider : PROVIDERS) {
      locations.setLastKnownLocation(provider, here(provider));
    }
  }

  public static void sendReadings(SensorManager manager) {
    ShadowSensorManager sensors = Shadow.extract(manager);
    later(
        () -> {
          for (Sensor sensor : manager.getSensorList(Sensor.TYPE_ALL)) {
            SensorEvent event = new SensorEvent(sensor, SensorManager.SENSOR_STATUS_ACCURACY_HIGH, SystemClock.elapsedRealtimeNanos(), READINGS.get(sensor.getType()).clone());
            sensors.getListeners().stream().filter(listener -> sensors.hasListener(listener, sensor)).forEach(listener -> listener.onSensorChanged(event));
          }
        });
  }

  public static synchronized void sendLocation(LocationManager manager) {
    LISTENED_TO.add(manager);
    ShadowLocationManager locations = Shadow.extract(manager);
    later(() -> PROVIDERS.forEach(provider -> locations.simulateLocation(here(provider))));
  }

  private static void later(Runnable work) {
    new Handler(Looper.getMainLooper()).postDelayed(work, DELAY_MILLIS);
  }

  private static Location here(String provider) {
    Location location = new Location(provider);
    location.setLatitude(coordinates[0]);
    location.setLongitude(coordinates[1]);
    location.setAltitude(46);
    location.setAccuracy(10);
    location.setTime(VirtualClock.currentTimeMillis());
    location.setElapsedRealtimeNanos(SystemClock.elapsedRealtimeNanos());
    return location;
  }
}
