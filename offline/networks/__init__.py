"""The PyTorch side of each model. Inputs are feature frames, shaped (batch, frames, columns), NaN where unknown."""
