"""Whether a release or a branch needs a fix, and the cherry-picks that take it there."""
