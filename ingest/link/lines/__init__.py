"""The history of lines, and the commits to which fixes lead back."""
