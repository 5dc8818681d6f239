"""All that commitkg knows of Perforce: its logs, its depot paths and its importers."""
