"""The answers that people read. Each is computed as a value, and then worded as a `Report`.

The packages hold one subject each. `analyses`, `rankings`, `releases` and `listings` are answers
too, and the other modules are what all answers share.
"""
