import threading

import pytest

from kernelstudio.gui.state.scheduler import PATIENCE, Scheduler


class Rig:
    """A scheduler on a clock that the test moves."""

    def __init__(self):
        self.now, self.results, self.errors, self.shares = 0.0, [], [], []
        self.scheduler = Scheduler(
            self.results.append, self.errors.append, self.shares.append, lambda: self.now
        )

    def hold(self, result):
        """Starts a job that reports progress and ends only once the returned event is set."""
        started, release = threading.Event(), threading.Event()

        def job(progress):
            started.set()
            release.wait()
            progress(0.5)
            return result

        self.scheduler.submit(job)
        started.wait()
        return release

    def finish(self, release):
        release.set()
        self.scheduler.wait()


@pytest.fixture
def rig():
    return Rig()


def test_a_quick_job_finishes_and_only_the_newest_request_follows_it(rig):
    release = rig.hold("running")
    for name in ("old", "older", "newest"):
        rig.scheduler.submit(lambda progress, name=name: name)
    rig.finish(release)
    assert rig.results == ["running", "newest"]


def test_a_slow_job_gives_way_to_a_request_that_has_waited(rig):
    release = rig.hold("slow")
    rig.scheduler.submit(lambda progress: "newest")
    rig.now += 2 * PATIENCE
    rig.finish(release)
    assert rig.results == ["newest"]


def test_a_steady_rhythm_of_edits_cannot_cancel_for_ever(rig):
    def job(progress):
        if not rig.results:
            rig.scheduler.submit(job)
            rig.now += 5 * PATIENCE
            progress(None)
        return "solved"

    rig.scheduler.submit(job)
    rig.scheduler.wait()
    assert rig.results
    assert rig.now < 30 * PATIENCE


def test_a_cancelled_job_reports_nothing(rig):
    release = rig.hold("unwanted")
    rig.scheduler.cancel()
    rig.finish(release)
    assert rig.results == rig.errors == []


def test_long_work_reports_its_progress(rig):
    release = rig.hold("done")
    rig.now += 1
    rig.finish(release)
    assert (rig.shares, rig.results) == ([0.5], ["done"])


def test_a_failed_job_is_reported_and_the_next_one_runs(rig):
    rig.scheduler.submit(lambda progress: 1 / 0)
    rig.scheduler.wait()
    rig.scheduler.submit(lambda progress: "next")
    rig.scheduler.wait()
    assert [type(error) for error in rig.errors] == [ZeroDivisionError]
    assert rig.results == ["next"]


def test_a_synchronous_job_and_those_it_asks_for_are_done_on_return(rig, synchronous):
    def job(progress):
        rig.scheduler.submit(lambda progress: "second")
        return threading.current_thread()

    rig.scheduler.submit(job)
    assert rig.results == [threading.current_thread(), "second"]


def test_a_brief_wait_ends_when_the_job_is_done_or_the_time_is_up(rig):
    release = rig.hold("slow")
    rig.scheduler.wait_briefly(0.01)
    assert rig.results == []
    release.set()
    rig.scheduler.wait_briefly(3600)
    assert rig.results == ["slow"]
