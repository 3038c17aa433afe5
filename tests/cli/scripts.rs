//! What scripts match, and what deny rules judge.
