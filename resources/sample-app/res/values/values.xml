<?xml version="1.0" encoding="utf-8"?>
<resources>
  <string name="app_name">Notes</string>
  <style name="Notes" parent="@android:style/Theme.Material.Light.DarkActionBar">
    <item name="android:colorPrimary">#00695C</item>
    <item name="android:colorAccent">#00897B</item>
  </style>
  <style name="Page">
    <item name="android:layout_width">match_parent</item>
    <item name="android:layout_height">match_parent</item>
    <item name="android:orientation">vertical</item>
    <item name="android:padding">16dp</item>
  </style>
  <style name="Row">
    <item name="android:layout_width">match_parent</item>
    <item name="android:layout_height">wrap_content</item>
    <item name="android:minHeight">48dp</item>
  </style>
</resources>
