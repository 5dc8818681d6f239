"""The whole graph for other libraries, files and servers."""
