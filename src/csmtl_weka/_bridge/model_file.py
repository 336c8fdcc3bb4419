"""Read and write model files. Java receives bytes and never a path.

The JVM's working directory does not follow `os.chdir`, and in the C locale it cannot open a path
with non-ASCII characters.
"""

import gzip
import zlib
from pathlib import Path
from typing import Any

from csmtl_weka._bridge.jvm import get_java_class, translate_java_errors, wait_for_result
from csmtl_weka._files import FilePath, atomic_path, is_gzip_path
from csmtl_weka.errors import InputError


def read_model_bytes(path: FilePath) -> bytes:
    try:
        content = Path(path).read_bytes()
        return gzip.decompress(content) if is_gzip_path(path) else content
    except FileNotFoundError:
        cause = "there is no such file"
    except (EOFError, gzip.BadGzipFile, zlib.error):
        cause = "it is not a complete gzip file"
    except OSError as error:
        cause = error.strerror or str(error)
    raise InputError(f"Cannot load the model {path}: {cause}.")


def start_loading(path: FilePath) -> Any:
    """Return a `BackgroundTask` that decodes the model file, for `finish_loading`."""
    content = read_model_bytes(path)
    return get_java_class("csmtl.bridge.BackgroundTask").load(content, str(path))


def finish_loading(task: Any) -> Any:
    with translate_java_errors():
        return wait_for_result(task)


def load_classifier(path: FilePath) -> Any:
    return finish_loading(start_loading(path))


def save_classifier(classifier: Any, path: FilePath) -> None:
    with atomic_path(path, ".model") as temporary, translate_java_errors():
        content = get_java_class("csmtl.persistence.ModelFile").toBytes(classifier)
        temporary.write_bytes(memoryview(content))
