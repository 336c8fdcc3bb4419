"""What a search minimises: the error on training rows, or any function of a network."""

# Pickled results name this class by this package.
from csmtl_weka.evolution._objective.supervised import SupervisedTask as Task

__all__ = ["Task"]
