"""What all tactics share: the search, sample points, and ways to take terms apart."""
