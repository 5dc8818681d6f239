"""Commits: their order, the changes that they make, and what reverts or re-lands them."""
