"""Tactics that rest on exact algebra and on cases."""
