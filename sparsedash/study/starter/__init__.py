"""What `sparsedash new` copies."""
