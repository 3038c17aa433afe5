<?xml version="1.0" encoding="utf-8"?>
<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="droidagent.pantry">
  <uses-sdk android:minSdkVersion="26" android:targetSdkVersion="35" />
  <application
      android:appComponentFactory="androidx.core.app.CoreComponentFactory"
      android:label="@string/app_name"
      android:theme="@android:style/Theme.Material.Light.NoActionBar">
    <activity android:name=".MainActivity" android:exported="true">
      <intent-filter>
        <action android:name="android.intent.action.MAIN" />
        <category android:name="android.intent.category.LAUNCHER" />
      </intent-filter>
    </activity>
    <activity android:name=".FlawsActivity" />
    <!-- What Gradle would merge in from the libraries' manifests. -->
    <provider
        android:name="androidx.startup.InitializationProvider"
        android:authorities="droidagent.pantry.androidx-startup"
        android:exported="false">
      <meta-data android:name="androidx.emoji2.text.EmojiCompatInitializer" android:value="androidx.startup" />
      <meta-data android:name="androidx.lifecycle.ProcessLifecycleInitializer" android:value="androidx.startup" />
    </provider>
  </application>
</manifest>
