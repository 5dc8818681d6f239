"""The options and configuration keys at the tip: which places define them, and for what program."""
