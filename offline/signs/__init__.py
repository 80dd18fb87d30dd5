"""Training and validating DCNF, its ablations and its baselines."""
