"""What authors write: claims, lemmas and papers."""
