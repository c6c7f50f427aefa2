"""Runs papers: workers, time limits, status through dependencies, the lock, tuning."""
