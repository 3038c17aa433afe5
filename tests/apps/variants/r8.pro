# Only Item is renamed, into the default package.
-dontoptimize
-repackageclasses
-keepattributes SourceFile,LineNumberTable
-keep class droidagent.variants.Cart* { *; }
