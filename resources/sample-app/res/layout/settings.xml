<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android" style="@style/Page">
  <Switch android:id="@+id/reversed" style="@style/Row" android:text="Sort from Z to A" />
  <Button android:id="@+id/about" style="@style/Row" android:text="About" />
</LinearLayout>
