"""The paper's backbone and its baselines: word-level models that are trained from scratch."""
