"""From a fix to the commits that brought its bug, and to the releases that have it."""
