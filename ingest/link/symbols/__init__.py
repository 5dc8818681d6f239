"""Flags and APIs: what the code defines, and what messages say of them."""
