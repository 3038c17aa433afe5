<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android" style="@style/Page">
  <TextView android:id="@+id/empty" style="@style/Row" android:textSize="16sp" android:text="No notes yet" />
  <ListView android:id="@+id/notes" style="@style/Row" android:layout_height="0dp" android:layout_weight="1" />
  <Button android:id="@+id/new_note" style="@style/Row" android:text="New note" />
  <Button android:id="@+id/sync" style="@style/Row" android:text="Sync now" />
</LinearLayout>
