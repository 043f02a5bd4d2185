"""Metrics over texts and log-probabilities."""
