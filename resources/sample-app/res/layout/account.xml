<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android" style="@style/Page">
  <TextView android:id="@+id/who" style="@style/Row" android:textSize="16sp" />
  <Button android:id="@+id/sign_out" style="@style/Row" android:text="Sign out" />
</LinearLayout>
