"""What there is to see: the kinds of figure, the thesis and the slides as data, and their exports."""
