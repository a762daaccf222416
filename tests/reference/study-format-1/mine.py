def solver(A, y, noise_var):
    return A.conj().T @ y


def peak(x, estimate):
    return abs(x - estimate).max()
