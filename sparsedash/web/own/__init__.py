"""A visitor's own data on the page: where it is kept, the work done on it, and its views."""
