"""From settings to numbers: sweeps, their cells, and the statistics over trials."""
