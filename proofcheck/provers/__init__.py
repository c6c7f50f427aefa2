"""Searches for certificates. Nothing here is trusted: the kernel judges what they find."""
