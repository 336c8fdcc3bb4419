"""Start the JVM on first use, load the package's classes, and wait for background tasks."""

import json
import logging
import os
import signal
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import jpype

from csmtl_weka._bridge import launch
from csmtl_weka._progress import ProgressBar
from csmtl_weka.errors import CsmtlError, InputError

_POLL_MILLISECONDS = 50

_lock = threading.Lock()
_class_loader: Any = None
_forked = False
_java_handles_sigint = False


def _record_fork() -> None:
    global _forked
    _forked = jpype.isJVMStarted()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_record_fork)


def start_jvm(*flags: str, packages: bool = False) -> None:
    """Make both classifiers available to python-weka-wrapper3. Estimators do this themselves.

    It starts a JVM with `flags`, such as "-Xmx8g", and with the installed WEKA packages if
    `packages` is true. If a JVM is running already, it adds this package to that JVM, and warns
    of any flag that the JVM lacks.
    """
    global _class_loader, _java_handles_sigint
    if _forked:
        raise CsmtlError(
            "Java cannot run in a process that was forked after it started. Use joblib, or "
            "multiprocessing.get_context('spawn')."
        )
    if _class_loader is None or flags or packages:
        with _lock:
            if jpype.isJVMStarted():
                _warn_of_ignored_settings(flags, packages)
                _java_handles_sigint |= _class_loader is None
            else:
                _launch_jvm(flags, packages)
            if _class_loader is None:
                _class_loader = _find_class_loader()
    if _java_handles_sigint and threading.current_thread() is threading.main_thread():
        # A JVM that the wrapper started has replaced Python's SIGINT handler with JPype's, which
        # raises a Java exception or crashes the process.
        if (handler := signal.getsignal(signal.SIGINT)) is not None:
            signal.signal(signal.SIGINT, handler)
        _java_handles_sigint = False


def _warn_of_ignored_settings(flags: tuple[str, ...], packages: bool) -> None:
    ignored = []
    if flags:
        runtime = jpype.JClass("java.lang.management.ManagementFactory").getRuntimeMXBean()
        active_flags = set(map(str, runtime.getInputArguments()))
        ignored = [flag for flag in flags if flag not in active_flags]
    if packages and not _import_wrapper_jvm().with_package_support:
        ignored.append("packages=True")
    if ignored:
        warnings.warn(
            f"Java is already running without {' '.join(ignored)}, so start_jvm cannot apply it. "
            "Call start_jvm first in a new process.",
            RuntimeWarning,
            stacklevel=3,
        )


def _launch_jvm(flags: tuple[str, ...], packages: bool) -> None:
    home = launch.find_java_home()
    jpype.startJVM(
        *launch.FLAGS,
        "-Djava.awt.headless=true",
        f"-Dweka.packageManager.loadPackages={str(packages).lower()}",
        "--enable-native-access=ALL-UNNAMED",
        # Leaves signal handling to Python, so that Ctrl-C raises KeyboardInterrupt.
        "-Xrs",
        *flags,
        jvmpath=next(path for path in home.glob("*/server/*jvm.*") if path.stem.endswith("jvm")),
        classpath=[str(jar) for jar in launch.get_classpath()],
        convertStrings=True,
        interrupt=False,
    )
    wrapper_jvm = _import_wrapper_jvm()
    wrapper_jvm.started, wrapper_jvm.with_package_support = True, packages or None
    if packages:
        jpype.JClass("weka.core.WekaPackageManager").loadPackages(False)


def _import_wrapper_jvm() -> Any:
    # The wrapper calls logging.basicConfig on import, which does nothing if there is a handler.
    root, placeholder = logging.getLogger(), logging.NullHandler()
    root.addHandler(placeholder)
    try:
        from weka.core import jvm
    finally:
        root.removeHandler(placeholder)
    return jvm


def _find_class_loader() -> Any:
    try:
        loader_manager = jpype.JClass("weka.core.WekaPackageClassLoaderManager")
    except TypeError:
        raise CsmtlError(
            "A JVM without WEKA is running. Call csmtl_weka.start_jvm() before it starts."
        ) from None
    base_class_name = launch.ROOT + "CsMtlClassifier"
    try:
        return loader_manager.forName(base_class_name).getClassLoader()
    except jpype.JClass("java.lang.ClassNotFoundException"):
        pass
    # WEKA's forName and makeCopy see no jar that JPype adds, so load the jar as a WEKA package.
    package_manager = jpype.JClass("weka.core.WekaPackageManager").getUnderlyingPackageManager()
    file_class, home = jpype.JClass("java.io.File"), package_manager.getPackageHome()
    package_manager.setPackageHome(file_class(str(launch.PACKAGE.parent)))
    try:
        loader_manager.getWekaPackageClassLoaderManager().addPackageToClassLoader(
            file_class(str(launch.PACKAGE))
        )
    finally:
        package_manager.setPackageHome(home)
    jpype.JClass("weka.core.ClassDiscovery").clearClassCache()
    return loader_manager.forName(base_class_name).getClassLoader()


def get_java_class(name: str) -> Any:
    """Return a class of the package, by its name relative to weka.classifiers.functions."""
    start_jvm()
    return _load_class(name)


@cache
def _load_class(name: str) -> Any:
    return jpype.JClass(launch.ROOT + name, loader=_class_loader)


def to_java_list(items: list[Any]) -> Any:
    return jpype.JClass("java.util.ArrayList")(items)


@contextmanager
def translate_java_errors() -> Iterator[None]:
    """Translate InputException and OutOfMemoryError into the package's Python exceptions."""
    start_jvm()
    try:
        yield
    except jpype.JException as error:
        if isinstance(error, _load_class("csmtl.core.InputException")):
            raise InputError(str(error.getMessage())) from None
        if isinstance(error, jpype.JClass("java.lang.OutOfMemoryError")):
            raise CsmtlError(
                "Java has run out of memory. Raise the heap size, as with JAVA_TOOL_OPTIONS=-Xmx8g."
            ) from None
        raise


def wait_for_result(task: Any, tick: Callable[[], object] = lambda: None) -> Any:
    """Return a `BackgroundTask`'s result. Polling lets Ctrl-C interrupt the wait."""
    try:
        while (result := task.poll(_POLL_MILLISECONDS)) is None:
            tick()
        return result
    finally:
        task.cancel()


def wait_with_progress(task: Any, first_stage_name: str) -> Any:
    """As `wait_for_result`, and show the task's stages on a terminal."""
    with ProgressBar() as bar:

        def show_stage() -> None:
            if not bar.is_visible():
                return
            if (stage := task.getStage()) is None:
                bar.show_stage(first_stage_name, 0, 1)
            else:
                bar.show_stage(str(stage.name()), stage.finishedCount().get(), stage.stepCount())

        return wait_for_result(task, show_stage)


def to_python(value: Any) -> Any:
    """Convert Java maps, lists, arrays, strings and numbers to their Python equivalents."""
    return from_json(get_java_class("csmtl.bridge.Buffers").toJson(value))


def from_json(content: Any) -> Any:
    return json.loads(bytes(memoryview(content)), strict=False)
