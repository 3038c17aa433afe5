# Optimised as a release build is, which inlines constructors. Names stay, so that tests can read traces.
-dontobfuscate
-allowaccessmodification
-keepattributes SourceFile,LineNumberTable
-keepclasseswithmembers class * { native <methods>; }
-keep class droidagent.checks.Comparisons { *; }
