"""Reading git repositories through the git program."""
