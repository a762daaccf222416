"""Dense matrices and operators behind one interface, their factorisations, and seeded random arrays."""
