"""When book.py installs. pip itself is replaced by a recorder."""

import sys

import pytest

import book as launcher


@pytest.fixture
def calls(tmp_path, monkeypatch):
    for name in ("PYTHON", "INSTALLED", "UNFINISHED", "VENV", "ROOT"):
        moved = tmp_path / getattr(launcher, name).relative_to(launcher.ROOT)
        monkeypatch.setattr(launcher, name, moved)
    (tmp_path / "requirements.txt").write_text("mdsdata==0.1.5; python_version<'3.13'")
    (tmp_path / "pyproject.toml").touch()
    recorded, run = [], launcher.run

    def record(*step):
        return run(*step) if "venv" in step else recorded.append(step[1:])

    monkeypatch.setattr(launcher, "run", record)
    return recorded


def test_installs_again_only_when_the_requirements_change(calls):
    launcher.install()
    assert calls[-1] == ("-m", "pip", "install", "--no-deps", "mdsdata==0.1.5")
    calls.clear()
    launcher.install()
    assert not calls
    (launcher.ROOT / "requirements.txt").write_text("mdsdata==0.2")
    launcher.install()
    assert calls


def test_an_unfinished_install_starts_afresh(calls, monkeypatch):
    run = launcher.run
    with monkeypatch.context() as failing, pytest.raises(SystemExit, match="failed"):
        failing.setattr(launcher, "run", lambda *step: "pip" in step or run(*step))
        launcher.install()
    (launcher.VENV / "half-written").touch()
    launcher.install()
    assert calls and not (launcher.VENV / "half-written").exists()


@pytest.mark.parametrize("version", [(3, 10), (3, 14)])
def test_unsupported_python_is_told_at_once(calls, monkeypatch, version):
    with monkeypatch.context() as old, pytest.raises(SystemExit, match="3.11, 3.12"):
        old.setattr(sys, "version_info", version)
        launcher.main()
    assert not calls


def test_a_folder_to_grade_starts_from_the_users_own(calls, monkeypatch, tmp_path):
    (tmp_path / "Downloads").mkdir()
    monkeypatch.chdir(tmp_path / "Downloads")
    monkeypatch.setattr(sys, "argv", ["book.py", "grade", "hw", "class.zip"])
    launcher.main()
    assert calls[-1][-3:] == ("grade", "hw", str(tmp_path / "Downloads" / "class.zip"))


def pretend(monkeypatch, system, machine, release="", too_long_by=0):
    monkeypatch.setattr(launcher.platform, "system", lambda: system)
    monkeypatch.setattr(launcher.platform, "machine", lambda: machine)
    monkeypatch.setattr(launcher.platform, "mac_ver", lambda: (release, (), machine))
    monkeypatch.setattr(launcher.sysconfig, "get_platform", lambda: machine)
    monkeypatch.setattr(launcher, "long_paths_allowed", lambda: not too_long_by)
    longest = len(str(launcher.ROOT)) - too_long_by
    monkeypatch.setattr(launcher, "LONGEST_WINDOWS_FOLDER", longest)


@pytest.mark.parametrize(
    ("computer", "cause"),
    [
        (("Darwin", "x86_64", "15.1"), "Intel Macs"),
        (("Darwin", "arm64", "13.6"), "macOS 14"),
        (("Windows", "win-arm64"), "64-bit Python for x86"),
        (("Windows", "win32"), "64-bit Python for x86"),
        (("Windows", "win-amd64", "", 1), "Move the folder"),
    ],
)
def test_a_computer_without_pytorch_is_told_first(calls, monkeypatch, computer, cause):
    pretend(monkeypatch, *computer)
    with pytest.raises(SystemExit, match=f"(?s){cause}.*Colab"):
        launcher.install()
    assert not calls and not launcher.VENV.exists()


@pytest.mark.parametrize(
    "computer",
    [
        ("Darwin", "arm64", "14.0"),
        ("Darwin", "arm64", "26.1"),
        ("Windows", "win-amd64", "", -1),
        ("Linux", "aarch64"),
    ],
)
def test_other_computers_go_ahead(calls, monkeypatch, computer):
    pretend(monkeypatch, *computer)
    assert not launcher.obstacle()
