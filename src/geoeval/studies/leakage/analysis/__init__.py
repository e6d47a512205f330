"""From a leakage run's outcomes to its findings. It loads NumPy, so import it late."""
