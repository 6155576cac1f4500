"""The commands that work on a course: new, serve, build, check and record."""

import argparse
import shlex
import sys
from collections.abc import Iterable

from whatfits.course.authoring.scaffold import new_course
from whatfits.course.checking.on_host import check_course
from whatfits.course.errors import CourseError, warn
from whatfits.course.site.jobs import Jobs
from whatfits.course.site.model_files import SiteModel
from whatfits.course.site.output import check_folder
from whatfits.course.site.paper import write_answer_keys
from whatfits.course.site.publish import publish
from whatfits.course.site.scorm import publish_scorm
from whatfits.course.site.serve import serve
from whatfits.model.errors import ModelError, needing_the_extra
from whatfits.model.fetch import prepare
from whatfits.model.prepared import PreparedModel


def _model(options: argparse.Namespace) -> SiteModel | None:
    if options.model is None:
        return None
    model = prepare(options.model)
    if (beside := model.folder / "searcher").is_dir():  # From an earlier build, with no download.
        return SiteModel.of(model, PreparedModel.read(beside))
    try:
        with needing_the_extra():
            from whatfits.model.searcher import prepare_searcher
        return SiteModel.of(model, prepare_searcher())
    except ModelError as error:
        warn(CourseError(f"the site gets no search model. {error}"))
        return SiteModel.of(model)


def run_build(options: argparse.Namespace) -> int:
    if not (options.out or options.scorm or options.answer_key):
        options.parser.error("one of the arguments --out --scorm --answer-key is required")
    for file in write_answer_keys(options.answer_key, options.course) if options.answer_key else ():
        print(f"Wrote the answer key {file}. Keep it out of what you publish.")
    if options.scorm:
        publish_scorm(
            options.scorm, options.course, solutions=options.solutions, model=_model(options)
        )
        print(f"Built the SCORM 1.2 package {options.scorm}")
    elif options.out:
        check_folder(options.out.resolve())  # Before a long download.
        model, jobs = _model(options), Jobs.for_command(options.course)
        publish(options.out, options.course, solutions=options.solutions, model=model, jobs=jobs)
        print(f"Built the site in {options.out}")
    return 0


def run_new(options: argparse.Namespace) -> int:
    new_course(options.folder)
    print(
        f"Made a course. To see it as you edit: whatfits serve {shlex.quote(str(options.folder))}"
    )
    return 0


def run_serve(options: argparse.Namespace) -> int:
    serve(options.course, options.port, _model(options))
    return 0


def _report(results: Iterable[tuple[str, list[CourseError]]]) -> bool:
    all_well = True
    for name, problems in results:
        print(f"{'FAILED' if problems else 'ok':<7}{name}", flush=True)
        for problem in problems:
            print(problem, file=sys.stderr)
            all_well = False
    return all_well


def run_check(options: argparse.Namespace) -> int:
    if not _report(check_course(options.course)):
        return 1
    if not options.browser:
        return 0
    try:
        from whatfits.course.checking.in_browser import check_in_browser
    except ImportError:
        raise CourseError("--browser needs Playwright: pip install playwright") from None
    return 0 if _report(check_in_browser(options.course)) else 1


def run_record(options: argparse.Namespace) -> int:
    with needing_the_extra():
        from whatfits.course.recording.record import record_course
    results = record_course(options.course, verifies=options.verify, model_name=options.model)
    return 0 if _report(results) else 1
