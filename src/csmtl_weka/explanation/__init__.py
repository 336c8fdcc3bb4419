"""Explain a tuning-free model: which inputs matter, and where the primary task differs."""

from csmtl_weka.explanation._explain import explain_model
from csmtl_weka.explanation._result import Explanation

__all__ = ["Explanation", "explain_model"]
