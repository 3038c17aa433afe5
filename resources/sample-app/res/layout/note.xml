<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android" style="@style/Page">
  <TextView android:id="@+id/title" style="@style/Row" android:textSize="24sp" />
  <TextView android:id="@+id/body" style="@style/Row" android:textSize="16sp" />
  <Button android:id="@+id/edit" style="@style/Row" android:text="Edit" />
  <Button android:id="@+id/print" style="@style/Row" android:text="Print" />
  <Button android:id="@+id/delete" style="@style/Row" android:text="Delete" />
</LinearLayout>
