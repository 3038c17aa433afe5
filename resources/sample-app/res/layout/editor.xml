<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android" style="@style/Page">
  <EditText android:id="@+id/title" style="@style/Row" android:hint="Title" android:inputType="textCapSentences" />
  <EditText android:id="@+id/body" style="@style/Row" android:hint="Note" android:inputType="textMultiLine" />
  <Button android:id="@+id/save" style="@style/Row" android:text="Save" />
</LinearLayout>
