"""Referrals, helplines, and the screen on what we say."""
