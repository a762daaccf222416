"""Second-order cones {(p₀, p₁): ‖p₁‖ ≤ p₀}, after Vandenberghe, "The CVXOPT linear and quadratic cone program solvers".

Points are real arrays with one cone to a column: row 0 holds p₀, and the other rows p₁.
"""

import numpy as np

from sparsedash.linalg.arrays import Array


def dot(p: Array, q: Array) -> Array:
    return np.einsum("ij,ij->j", p, q)


def reflected(p: Array) -> Array:
    """Jp = (p₀, −p₁)."""
    image = -p
    image[0] = p[0]
    return image


def determinant(p: Array) -> Array:
    """p₀² − ‖p₁‖², which is positive inside the cone."""
    radius = np.sqrt(dot(p[1:], p[1:]))
    return (p[0] - radius) * (p[0] + radius)


def jordan_product(p: Array, q: Array) -> Array:
    """p∘q = (pᵀq, p₀q₁ + q₀p₁)."""
    product = p[0] * q + q[0] * p
    product[0] = dot(p, q)
    return product


class Scaling:
    """The Nesterov-Todd scaling W of a primal point p and a dual point z: Wz = W⁻¹p = λ, and W² = η²(2uuᵀ − J)."""

    def __init__(self, p: Array, z: Array) -> None:
        p_size, z_size = np.sqrt(determinant(p)), np.sqrt(determinant(z))
        p_unit, z_unit = p / p_size, z / z_size
        self.u = (p_unit + reflected(z_unit)) / np.sqrt(2 + 2 * dot(p_unit, z_unit))
        self.eta, self.size = np.sqrt(p_size / z_size), np.sqrt(p_size * z_size)
        self.lam = self(z)

    def __call__(self, q: Array) -> Array:
        """Wq."""
        u = self.u
        along = dot(u, q)
        image = q + u * ((along + q[0]) / (1 + u[0]))
        image[0] = along
        return self.eta * image

    def divide(self, q: Array) -> Array:
        """The d with λ∘d = q."""
        lam = self.lam
        head = dot(reflected(lam), q) / self.size**2
        d = (q - head * lam) / lam[0]
        d[0] = head
        return d

    def overshoot(self, d: Array) -> float:
        """1/α for the longest step α that keeps λ + αd in every cone, or 0 if all steps do."""
        unit = self.lam / self.size
        head = dot(reflected(unit), d)
        tail = d[1:] - unit[1:] * ((head + d[0]) / (unit[0] + 1))
        return float(((np.sqrt(dot(tail, tail)) - head) / self.size).max(initial=0))
