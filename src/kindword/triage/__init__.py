"""Putting an inbox in order of urgency."""
