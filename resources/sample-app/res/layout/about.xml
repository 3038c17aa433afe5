<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android" style="@style/Page">
  <TextView android:id="@+id/about" style="@style/Row" android:textSize="16sp" android:text="Notes is a small app with three bugs left in on purpose, for a tester to find." />
</LinearLayout>
