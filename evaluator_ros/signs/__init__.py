"""Predicting gestural signs from speech with DCNF (Chiu, Morency and Marsella, 2015). Training is in offline.signs."""
