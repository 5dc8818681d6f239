"""The answers that people read: search, stories, comparisons, analyses and pictures."""
