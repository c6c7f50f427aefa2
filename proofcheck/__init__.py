"""Prove or refute the computational steps of a paper."""
