import errno
import os
import stat
import subprocess
import sys

import pytest

from kernelstudio.errors import InputError
from kernelstudio.formats.atomic import write_atomically

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and limits")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "study.kstudio"
    path.write_bytes(b"old")
    return path


def write_in_a_process(path, preparation):
    code = (
        "import os, pathlib, sys; from kernelstudio.formats.atomic import write_atomically\n"
        f"{preparation}\nwrite_atomically(pathlib.Path(sys.argv[1]), bytes(100_000))"
    )
    return subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True)


def test_a_write_replaces_the_file_and_leaves_nothing_else(old):
    write_atomically(old, b"new")
    assert old.read_bytes() == b"new"
    assert list(old.parent.iterdir()) == [old]


@posix
def test_running_out_of_room_part_way_leaves_the_old_file(old):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))"
    assert "InputError: Cannot write" in write_in_a_process(old, limit).stderr
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


def test_a_full_disk_that_shows_only_on_flushing_is_named(old, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        write_atomically(old, b"new")
    assert old.read_bytes() == b"old"


@posix
def test_a_kill_during_the_write_leaves_the_old_file(old):
    done = write_in_a_process(old, "os.fsync = lambda _: os.kill(os.getpid(), 9)")
    assert (done.returncode, old.read_bytes()) == (-9, b"old")
    assert len(list(old.parent.iterdir())) == 2
    write_atomically(old, b"new")
    assert list(old.parent.iterdir()) == [old]


def test_another_file_s_draft_is_removed_only_once_nobody_can_be_writing_it(old):
    fresh, stale = (old.with_name(f".kernelstudio-{name}.part") for name in ("a", "b"))
    for draft in (fresh, stale):
        draft.touch()
    os.utime(stale, (0, 0))
    write_atomically(old, b"new")
    assert set(old.parent.iterdir()) == {old, fresh}


@posix
def test_a_link_stays_a_link_and_permissions_are_kept(old):
    old.chmod(0o640)
    link = old.with_name("link")
    link.symlink_to(old.name)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert (old.read_bytes(), stat.S_IMODE(old.stat().st_mode)) == (b"new", 0o640)


def test_a_new_file_gets_the_usual_permissions_whatever_the_length_of_its_name(old):
    new = old.with_name("n" * 255)
    write_atomically(new, b"new")
    assert new.stat().st_mode == old.stat().st_mode


def test_a_read_only_file_is_not_replaced(old):
    old.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        write_atomically(old, b"new")
    assert old.read_bytes() == b"old"


@pytest.mark.parametrize("name", [".", "missing/file", "study.kstudio/file", "n" * 300])
def test_a_path_that_cannot_be_a_file_is_refused(old, name):
    with pytest.raises(InputError, match="Cannot write"):
        write_atomically(old.parent / name, b"new")


@posix
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write_atomically(pipe, b"new")
    assert (os.read(reader, 10), pipe.is_fifo()) == (b"new", True)
    os.close(reader)
