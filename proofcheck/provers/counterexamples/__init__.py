"""Looking for points at which a goal fails."""
