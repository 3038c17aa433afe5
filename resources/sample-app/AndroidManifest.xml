<?xml version="1.0" encoding="utf-8"?>
<manifest xmlns:android="http://schemas.android.com/apk/res/android"
    package="droidagent.notes" android:versionCode="1" android:versionName="1.0">
  <uses-sdk android:minSdkVersion="24" android:targetSdkVersion="34" />
  <application android:label="@string/app_name" android:theme="@style/Notes" android:allowBackup="false">
    <activity android:name=".ListActivity" android:exported="true">
      <intent-filter>
        <action android:name="android.intent.action.MAIN" />
        <category android:name="android.intent.category.LAUNCHER" />
      </intent-filter>
    </activity>
    <activity android:name=".EditorActivity" android:label="Edit note" />
    <activity android:name=".NoteActivity" android:label="Note" />
    <activity android:name=".SettingsActivity" android:label="Settings" />
    <activity android:name=".AboutActivity" android:label="About" />
    <activity android:name=".SignInActivity" android:label="Sign in" />
    <activity android:name=".AccountActivity" android:label="Account" />
  </application>
</manifest>
