"""The LaTeX report of a paper, and the files that go with it."""
