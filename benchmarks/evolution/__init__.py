"""Benchmarks of csmtl_weka.evolution beside its peers."""
