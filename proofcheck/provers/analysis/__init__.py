"""Tactics that rest on enclosures, derivatives and changes of variable."""
