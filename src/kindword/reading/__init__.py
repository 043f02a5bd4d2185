"""Text in; mood, situation and signs of risk out."""
