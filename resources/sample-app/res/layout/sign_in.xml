<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android" style="@style/Page">
  <EditText android:id="@+id/email" style="@style/Row" android:hint="Email" android:inputType="textEmailAddress" />
  <EditText android:id="@+id/password" style="@style/Row" android:hint="Password" android:inputType="textPassword" />
  <Button android:id="@+id/sign_in" style="@style/Row" android:text="Sign in" />
</LinearLayout>
