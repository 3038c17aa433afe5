package droidagent.variants;

public final class Item {}
