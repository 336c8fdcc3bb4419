"""Read and write tabular files. Nothing here starts a JVM."""

from csmtl_weka.tables._column_parser import infer_column
from csmtl_weka.tables._instance_weights import get_weights
from csmtl_weka.tables._name_normalizer import find_name, respell
from csmtl_weka.tables._table_file import read_table
from csmtl_weka.tables._text_table import MISSING_VALUES
from csmtl_weka.tables._writers import (
    TABLE_EXTENSIONS,
    check_table_format,
    write_arff,
    write_csv,
    write_table,
)

__all__ = [
    "MISSING_VALUES",
    "TABLE_EXTENSIONS",
    "check_table_format",
    "find_name",
    "get_weights",
    "infer_column",
    "read_table",
    "respell",
    "write_arff",
    "write_csv",
    "write_table",
]
