"""Orders of growth: bound a ratio by comparing exponents, and prove it with the kernel's rules."""
