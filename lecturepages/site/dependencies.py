"""The code and data that a set of pages needs in the browser."""

from collections.abc import Iterable
from functools import reduce
from operator import or_

from lecturepages.execution.bytecode import compile_course, compile_pycore
from lecturepages.execution.executor import Executor
from lecturepages.model.demos import CodeDependencies
from lecturepages.model.pages import RenderedPage
from lecturepages.runtime.bundles import (
    Bundle,
    create_course_bundle,
    create_pycore_bundles,
    split_pycore,
)


def merge_dependencies(pages: Iterable[RenderedPage]) -> CodeDependencies:
    return reduce(or_, (page.dependencies for page in pages), CodeDependencies())


def bundle_course_code(executor: Executor, dependencies: CodeDependencies) -> Bundle:
    files = compile_course(executor, dependencies) | split_pycore(compile_pycore(executor))[0]
    get_path = executor.course.get_relative_path
    files |= {get_path(file): file.read_bytes() for file in dependencies.data_files}
    return create_course_bundle(files, dependencies.library_files)


def bundle_optional_pycore(executor: Executor) -> dict[str, Bundle]:
    return create_pycore_bundles(split_pycore(compile_pycore(executor))[1])
