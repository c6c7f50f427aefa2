"""Text, LaTeX and sympy to kernel terms, and terms back to text and LaTeX."""
