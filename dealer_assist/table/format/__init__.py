"""What the journal stores. Names and fields are a format: add, never rename.

These types check nothing but shape, so that a stricter rule for input cannot close an old journal. They
share `Deal`, `Result` and `Game` with the games, whose public names hold those still. A new field is `added`.
A changed meaning is a new version of its event, with a converter from the old one.
"""
