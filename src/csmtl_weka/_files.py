"""The guard for every output file: path checks, format checks and atomic replacement."""

import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeAlias

from csmtl_weka.errors import InputError

FilePath: TypeAlias = str | os.PathLike[str]

# Extensions that name a format; any other accepts any content. Java's OutputFile has the same list.
_FORMAT_EXTENSIONS = frozenset(
    ".7z .arff .arrow .bsi .bz2 .csv .doc .docx .feather .h5 .htm .html .jpeg .jpg .json .koml "
    ".md .model .npy .npz .numbers .ods .onnx .parquet .pdf .pickle .pkl .pmml .png .sav .svg .tar "
    ".tsv .xls .xlsm .xlsx .xml .xrff .xz .zip .zst".split()
)


def get_extension(path: FilePath) -> str:
    """Return the lower-case extension, ignoring a final ".gz"."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def is_gzip_path(path: FilePath) -> bool:
    return Path(path).suffix.lower() == ".gz"


def check_output(path: FilePath | None, *extensions: str) -> None:
    """Raise InputError if `path` is not writable, or names a format outside `extensions`."""
    if path is None:
        return
    if problem := _find_access_problem(Path(path)) or _find_format_problem(path, extensions):
        raise InputError(f"Cannot write {path}: {problem}.")


def check_distinct(outputs: Iterable[FilePath | None], inputs: Iterable[object] = ()) -> None:
    """Raise InputError if an output is the same file as an input or as another output.

    Entries that are not paths, such as None or a frame, are skipped.
    """
    roles = {
        _get_file_key(path): f"the input {path}"
        for path in inputs
        if isinstance(path, str | os.PathLike)
    }
    for path in outputs:
        if path is None or _is_stream(Path(path)):
            continue
        key = _get_file_key(path)
        if key in roles:
            raise InputError(f"Cannot write {path}: it would overwrite {roles[key]}.")
        roles[key] = f"the output {path}"


@contextmanager
def atomic_path(path: FilePath, *extensions: str) -> Iterator[Path]:
    """Yield a temporary path, whose content becomes that of `path` if the block succeeds.

    `extensions` are those of the format that the caller writes. The content is compressed if
    `path` ends in ".gz". An existing file keeps its mode, owner and links.
    """
    check_output(path, *extensions)
    is_stream = _is_stream(Path(path))
    target = Path(path).absolute() if is_stream else Path(os.path.realpath(path))
    can_rename = not is_stream and os.access(target.parent, os.W_OK)
    # The directory has mode 0700, so the content is private until it has the target's mode.
    with TemporaryDirectory(dir=target.parent if can_rename else None, prefix=".csmtl-") as parent:
        temporary = Path(parent, "output" + get_extension(path))
        yield temporary
        if is_gzip_path(path):
            temporary = _compress_file(temporary)
        if can_rename and _copy_metadata(target, temporary):
            temporary.replace(target)
        else:
            with temporary.open("rb") as source, target.open("wb") as destination:
                shutil.copyfileobj(source, destination)


def _find_access_problem(path: Path) -> str | None:
    if path.is_dir():
        return "it is a directory"
    if path.exists():
        return None if os.access(path, os.W_OK) else "it is read-only"
    target = Path(os.path.realpath(path))
    if target.is_symlink():
        return "it is a loop of symbolic links"
    if not target.parent.is_dir():
        return f"there is no directory {target.parent}"
    if not os.access(target.parent, os.W_OK):
        return f"the directory {target.parent} is read-only"
    return None


def _find_format_problem(path: FilePath, extensions: tuple[str, ...]) -> str | None:
    extension = get_extension(path)
    if extensions and extension in _FORMAT_EXTENSIONS and extension not in extensions:
        return (
            f"this output is not in {extension} format. End its name in {' or '.join(extensions)}"
        )
    return None


def _is_stream(path: Path) -> bool:
    """Whether `path` is a FIFO or a device, which has no content to replace."""
    return path.exists() and not path.is_file()


def _get_file_key(path: FilePath) -> object:
    """Return a value that is equal for all names of one file, whether or not it exists."""
    try:
        status = Path(path).stat()
    except OSError:
        return os.path.normcase(os.path.realpath(path))
    return status.st_dev, status.st_ino


def _compress_file(path: Path) -> Path:
    import gzip

    compressed = path.with_name(path.name + ".gz")
    with path.open("rb") as source, gzip.GzipFile(compressed, "wb", 6, mtime=0) as destination:
        shutil.copyfileobj(source, destination)
    return compressed


def _copy_metadata(target: Path, temporary: Path) -> bool:
    """Copy the mode and owner. Return False if a rename would lose the owner or a hard link."""
    if not target.exists():
        return True
    status, current = target.stat(), temporary.stat()
    if (status.st_uid, status.st_gid) != (current.st_uid, current.st_gid):
        try:
            os.chown(temporary, status.st_uid, status.st_gid)
        except PermissionError:
            return False
    # Some file systems, such as FAT, have no modes.
    with suppress(PermissionError):
        temporary.chmod(stat.S_IMODE(status.st_mode))
    return status.st_nlink == 1
