"""A view joins settings to the cells it needs and the panels it draws from them."""
