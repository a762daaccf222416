"""What there is to see: Explore, the figures of the sources, and the questions to put to them. Mostly data."""
