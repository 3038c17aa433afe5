<?xml version="1.0" encoding="utf-8"?>
<manifest xmlns:android="http://schemas.android.com/apk/res/android"
    package="droidagent.recipes" android:versionCode="1" android:versionName="1.0">
  <uses-sdk android:minSdkVersion="24" android:targetSdkVersion="34" />
  <application android:label="Recipes" android:theme="@android:style/Theme.Material.Light.NoActionBar">
    <activity android:name=".Recipes" android:exported="true">
      <intent-filter>
        <action android:name="android.intent.action.MAIN" />
        <category android:name="android.intent.category.LAUNCHER" />
      </intent-filter>
    </activity>
    <activity android:name=".Menus" />
    <activity android:name=".Drinks" />
    <activity android:name=".Pantry" />
    <activity android:name=".Sauces" />
    <activity android:name=".TaskList" />
    <activity android:name=".TaskEditor" />
  </application>
</manifest>
